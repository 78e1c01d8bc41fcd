# A river, a stepped temple and thick jungle. Bauhaus comes from the west and Mishima from the east.
# Warzone has no rule for woods, so the trees themselves block lines. The seed says where they stand.
#
#   geom sight jungle kapitan hatamoto
format: 1
name: Jungle Temple
game: warzone
table: [48, 36]

terrain:
  - {id: river-south, kind: water, area: {outline: [[15, 0], [19, 0], [20.5, 4], [22.5, 7.5], [22, 11], [20, 14], [16.6, 14], [18.4, 10.5], [18.6, 8], [16.6, 4.5]], height: 0.05}}
  - {id: river-north, kind: water, area: {outline: [[15.6, 17], [19, 17], [18.6, 21], [20, 26], [24, 29.5], [28, 32], [30, 36], [25.5, 36], [24, 33.6], [20.5, 31.5], [16.6, 27.5], [15, 21.5]], height: 0.05}}
  # The ford is water that slows nobody.
  - {id: ford, kind: water, traits: {rough: false}, area: {outline: [[16.6, 14], [20, 14], [19, 17], [15.6, 17]], height: 0.02}}
  - {id: footbridge, bridge: {path: [[13.8, 24.4], [21.6, 23.2]], width: 2.5, height: 1, parapet: 0.4}}
  - {id: trail, kind: soft, area: {outline: [[0, 17], [8, 15.6], [16.4, 14.6], [15.8, 16.5], [8, 17.6], [0, 19]], height: 0.02}}

  # The temple: each step rests on the one below.
  - {id: temple-1, kind: building, traits: [climbable], box: [11, 11, 1], at: [29, 19]}
  - {id: temple-2, kind: building, traits: [climbable], box: [8, 8, 1], at: [29, 19], rests_on: temple-1}
  - {id: temple-3, kind: building, traits: [climbable], box: [5, 5, 1], at: [29, 19], rests_on: temple-2}
  - id: shrine
    at: [29, 19]
    rests_on: temple-3
    building: {size: [3.6, 3.6], floor_height: 2.6, parapet: 0.3, doors: [{at: [-1.8, 0], open: true}, {at: [1.8, 0], open: true}, {at: [0, -1.8], open: true}]}
  - {id: temple-stairs, stairs: {path: [[29, 12], [29, 16.5]], height: 3}}
  - {id: pillar-1, cylinder: {diameter: 0.9, height: 3}, at: [24.5, 11.5]}
  - {id: pillar-2, cylinder: {diameter: 0.9, height: 1.4}, at: [27.5, 11.5]}
  - {id: pillar-3, cylinder: {diameter: 0.9, height: 3}, at: [30.5, 11.5]}
  - {id: pillar-4, cylinder: {diameter: 0.9, height: 2.1}, at: [33.5, 11.5]}
  - {id: gatehouse, at: [10.5, 11], rotation: -80, ruin: {size: [4, 5], floors: 1}}
  - {id: log, kind: soft, box: [4, 0.7, 0.7], at: [13.4, 19.6], rotation: 75}
  - {id: boulder, kind: hard, at: [39, 13], hill: {size: [3.4, 2.4], height: 1.3, top: [1.8, 1]}, rotation: 60}

  - {id: thicket-sw, trees: {outline: [[1, 2], [6, 0.5], [13, 1], [15.5, 5], [13, 7.4], [7, 7.5], [5.5, 12], [1, 11]], height: 4, seed: 1}}
  - {id: thicket-nw, trees: {outline: [[1, 24], [5, 21.5], [11, 23], [14.5, 27], [14, 31], [9, 35], [2, 35], [0.5, 30]], height: 5, seed: 2}}
  - {id: thicket-n, trees: {outline: [[14.5, 33], [17, 30.5], [20, 32.5], [23, 34.2], [23.5, 35.7], [14, 35.7]], height: 4, seed: 3}}
  - {id: thicket-ne, trees: {outline: [[28, 28], [33, 26.2], [39, 27], [45, 25.5], [47.5, 30], [46, 35], [33, 35.3], [30.5, 31]], height: 5, seed: 4}}
  - {id: thicket-s, trees: {outline: [[22, 1], [30, 0.5], [34, 3], [33, 7], [28, 8.6], [24, 6.5]], height: 3.5, seed: 5}}
  - {id: thicket-se, trees: {outline: [[37, 2], [43, 0.6], [47.4, 2], [47, 10], [43, 11.5], [38, 8.5]], height: 4, seed: 6}}

models:
  - {id: kapitan, side: bauhaus, unit: rangers, at: [12.6, 15.8], facing: 0, tags: [leader]}
  - {id: ranger-1, side: bauhaus, unit: rangers, at: [14.6, 14.2], facing: 10}
  - {id: ranger-2, side: bauhaus, unit: rangers, at: [12.2, 19], facing: 0}
  - {id: ranger-3, side: bauhaus, unit: rangers, at: [10, 17], facing: 5}
  - {id: vulkan, side: bauhaus, unit: armour, at: [5.5, 15], facing: 5, base: 50mm, height: 2.4, size: 4}

  - {id: hatamoto, side: mishima, unit: samurai, at: [25.75, 18], facing: 185, tags: [leader]}
  - {id: samurai-1, side: mishima, unit: samurai, at: [24.25, 15.6], facing: 180}
  - {id: samurai-2, side: mishima, unit: samurai, at: [24.25, 20.6], facing: 195}
  - {id: shadow, side: mishima, unit: shadows, at: [25, 6], facing: 150, tags: [leader]}
  - {id: meka, side: mishima, unit: walker, at: [39, 20], facing: 180, base: 50mm, height: 2.4, size: 4}

regions:
  - {id: west, kind: deployment, side: bauhaus, outline: [[0, 0], [8, 0], [8, 36], [0, 36]]}
  - {id: east, kind: deployment, side: mishima, outline: [[40, 0], [48, 0], [48, 36], [40, 36]]}
  - {id: south-objective, kind: objective, outline: [[23.0, 6.5], [24.5, 6.5], [24.5, 8.0], [23.0, 8.0]]}
  - {id: centre-objective, kind: objective, outline: [[21.5, 17.0], [23.0, 17.0], [23.0, 18.5], [21.5, 18.5]]}
  - {id: north-objective, kind: objective, outline: [[23.0, 28.0], [24.5, 28.0], [24.5, 29.5], [23.0, 29.5]]}
