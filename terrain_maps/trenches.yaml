# Two trench lines across a six-foot table. Nothing lies below a table, so the trench floor is the
# table itself and the ground round it is raised 1 inch: a standing soldier just sees over the edge.
#
#   geom sight trenches lieutenant feldwebel
format: 1
name: Trenches
game: eternal-war
table: [72, 48]

terrain:
  # The ground. The gaps between these slabs are the trenches: a fire trench with bays on each
  # side, and two communication trenches that lead back from it.
  - id: no-mans-land
    kind: hill
    prism:
      height: 1
      outline: [[0, 12], [6, 12], [6, 14], [18, 14], [18, 12], [30, 12], [30, 14], [42, 14], [42, 12], [54, 12], [54, 14], [66, 14], [66, 12], [72, 12],
                [72, 36], [66, 36], [66, 34], [54, 34], [54, 36], [42, 36], [42, 34], [30, 34], [30, 36], [18, 36], [18, 34], [6, 34], [6, 36], [0, 36]]
  - {id: south-west, kind: hill, prism: {height: 1, outline: [[0, 0], [22, 0], [19, 4.5], [22, 9], [15, 9], [15, 11], [9, 11], [9, 9], [0, 9]]}}
  - {id: south-centre, kind: hill, prism: {height: 1, outline: [[25, 0], [47, 0], [50, 4.5], [47, 9], [39, 9], [39, 11], [33, 11], [33, 9], [25, 9], [22, 4.5]]}}
  - {id: south-east, kind: hill, prism: {height: 1, outline: [[50, 0], [72, 0], [72, 9], [63, 9], [63, 11], [57, 11], [57, 9], [50, 9], [53, 4.5]]}}
  - {id: north-west, kind: hill, prism: {height: 1, outline: [[0, 48], [22, 48], [19, 43.5], [22, 39], [15, 39], [15, 37], [9, 37], [9, 39], [0, 39]]}}
  - {id: north-centre, kind: hill, prism: {height: 1, outline: [[25, 48], [47, 48], [50, 43.5], [47, 39], [39, 39], [39, 37], [33, 37], [33, 39], [25, 39], [22, 43.5]]}}
  - {id: north-east, kind: hill, prism: {height: 1, outline: [[50, 48], [72, 48], [72, 39], [63, 39], [63, 37], [57, 37], [57, 39], [50, 39], [53, 43.5]]}}

  # The floor of each trench. With no solid of its own, its edge is the trench's wall.
  - id: south-duckboards
    kind: soft
    traits: [trench]
    area:
      height: 0.02
      outline: [[0, 9], [9, 9], [9, 11], [15, 11], [15, 9], [22, 9], [19, 4.5], [22, 0], [25, 0], [22, 4.5], [25, 9], [33, 9], [33, 11], [39, 11],
                [39, 9], [47, 9], [50, 4.5], [47, 0], [50, 0], [53, 4.5], [50, 9], [57, 9], [57, 11], [63, 11], [63, 9], [72, 9], [72, 12], [66, 12],
                [66, 14], [54, 14], [54, 12], [42, 12], [42, 14], [30, 14], [30, 12], [18, 12], [18, 14], [6, 14], [6, 12], [0, 12]]
  - id: north-duckboards
    kind: soft
    traits: [trench]
    area:
      height: 0.02
      outline: [[0, 39], [9, 39], [9, 37], [15, 37], [15, 39], [22, 39], [19, 43.5], [22, 48], [25, 48], [22, 43.5], [25, 39], [33, 39], [33, 37], [39, 37],
                [39, 39], [47, 39], [50, 43.5], [47, 48], [50, 48], [53, 43.5], [50, 39], [57, 39], [57, 37], [63, 37], [63, 39], [72, 39], [72, 36], [66, 36],
                [66, 34], [54, 34], [54, 36], [42, 36], [42, 34], [30, 34], [30, 36], [18, 36], [18, 34], [6, 34], [6, 36], [0, 36]]

  # All else rests on the raised ground.
  - {id: south-pillbox, at: [12, 6], rests_on: south-west, building: {size: [5, 4], floor_height: 2.2, thickness: 0.4, doors: [{at: [0, -2], height: 1.6, open: true}], windows: [{at: [0, 2], width: 3, height: 0.5, sill: 1, size: 1}]}}
  - {id: north-pillbox, at: [60, 42], rests_on: north-east, rotation: 180, building: {size: [5, 4], floor_height: 2.2, thickness: 0.4, doors: [{at: [0, -2], height: 1.6, open: true}], windows: [{at: [0, 2], width: 3, height: 0.5, sill: 1, size: 1}]}}
  - {id: south-gun-pit, traits: [sandbags], at: [60, 5], rests_on: south-east, wall: {path: [[-3, -1], [-2.4, 1.6], [0, 2.6], [2.4, 1.6], [3, -1]], height: 0.8, thickness: 0.6},
     area: {outline: [[-3, -1], [-2.4, 1.6], [0, 2.6], [2.4, 1.6], [3, -1]], height: 0.8}}
  - {id: north-gun-pit, traits: [sandbags], at: [12, 43], rests_on: north-west, rotation: 180, wall: {path: [[-3, -1], [-2.4, 1.6], [0, 2.6], [2.4, 1.6], [3, -1]], height: 0.8, thickness: 0.6},
     area: {outline: [[-3, -1], [-2.4, 1.6], [0, 2.6], [2.4, 1.6], [3, -1]], height: 0.8}}
  - {id: south-wire-1, traits: [wire, rough, dangerous], at: [3, 16.5], rests_on: no-mans-land, wall: {path: [[0, 0], [3, 1], [6, 0], [9, 1], [12, 0], [15, 1], [18, 0]], height: 0.5, thickness: 0.12}}
  - {id: south-wire-2, traits: [wire, rough, dangerous], at: [44, 15.5], rests_on: no-mans-land, wall: {path: [[0, 0], [3, 1], [6, 0], [9, 1], [12, 0], [15, 1], [18, 0]], height: 0.5, thickness: 0.12}}
  - {id: north-wire-1, traits: [wire, rough, dangerous], at: [10, 31.5], rests_on: no-mans-land, wall: {path: [[0, 1], [3, 0], [6, 1], [9, 0], [12, 1], [15, 0], [18, 1]], height: 0.5, thickness: 0.12}}
  - {id: north-wire-2, traits: [wire, rough, dangerous], at: [51, 30.5], rests_on: no-mans-land, wall: {path: [[0, 1], [3, 0], [6, 1], [9, 0], [12, 1], [15, 0], [18, 1]], height: 0.5, thickness: 0.12}}
  - {id: farm, at: [46, 25], rests_on: no-mans-land, rotation: 195, ruin: {size: [8, 6], windows: [[-2, -3], [-4, -1], {at: [-2.6, -3], floor: 2}]}}
  - {id: farm-stairs, rests_on: farm, at: [46, 25], rotation: 195, stairs: {path: [[2.3, 1], [2.3, -2.2]], width: 1.4, height: 3}}
  - {id: barn, at: [25, 23], rests_on: no-mans-land, rotation: -75, ruin: {size: [5, 7], floors: 1}}
  - {id: spoil-heap, at: [64, 23], rests_on: no-mans-land, rotation: 20, hill: {size: [10, 6.5], height: 1.6}}
  - {id: dead-wood, rests_on: no-mans-land, trees: {outline: [[1.5, 22], [6, 20], [11, 22], [11.5, 27], [7, 30], [2, 28.5]], height: 3.5}}

  - {id: south-teeth, traits: [dragons-teeth], at: [69, 15], rests_on: no-mans-land, box: [4, 4, 0.5]}
  - {id: north-teeth, traits: [dragons-teeth], at: [3, 33], rests_on: no-mans-land, box: [4, 4, 0.5]}
  - {id: minefield, kind: mine, at: [32.5, 22], rests_on: no-mans-land, cylinder: {diameter: 6, height: 0.05}}

  # A shell hole is a ring of earth, with its inside as a rough area. One is dug out as a foxhole.
  - {id: crater-1, kind: ruins, at: [16.5, 25], rests_on: no-mans-land, wall: {path: [[2, 0], [1.4, 1.4], [0, 2], [-1.4, 1.4], [-2, 0], [-1.4, -1.4], [0, -2], [1.4, -1.4], [2, 0]], height: 0.4, thickness: 0.6}}
  - {id: crater-2, kind: ruins, at: [33, 28], rests_on: no-mans-land, wall: {path: [[2, 0], [1.4, 1.4], [0, 2], [-1.4, 1.4], [-2, 0], [-1.4, -1.4], [0, -2], [1.4, -1.4], [2, 0]], height: 0.4, thickness: 0.6}}
  - {id: crater-3, kind: ruins, traits: [foxhole], at: [39.5, 19], rests_on: no-mans-land, wall: {path: [[2, 0], [1.4, 1.4], [0, 2], [-1.4, 1.4], [-2, 0], [-1.4, -1.4], [0, -2], [1.4, -1.4], [2, 0]], height: 0.4, thickness: 0.6},
     area: {outline: [[1.7, 0], [1.2, 1.2], [0, 1.7], [-1.2, 1.2], [-1.7, 0], [-1.2, -1.2], [0, -1.7], [1.2, -1.2]], height: 0.4}}
  - {id: crater-4, kind: ruins, at: [55, 22], rests_on: no-mans-land, wall: {path: [[2, 0], [1.4, 1.4], [0, 2], [-1.4, 1.4], [-2, 0], [-1.4, -1.4], [0, -2], [1.4, -1.4], [2, 0]], height: 0.4, thickness: 0.6}}

models:
  - {id: lieutenant, side: imperial, unit: trenchers, at: [36, 13.2], facing: 90, tags: [leader]}
  - {id: trencher-1, side: imperial, unit: trenchers, at: [33.8, 13.2], facing: 90}
  - {id: trencher-2, side: imperial, unit: trenchers, at: [38.2, 13.2], facing: 90}
  - {id: trencher-3, side: imperial, unit: trenchers, at: [31.6, 12.4], facing: 90}
  - {id: raider, side: imperial, unit: raiders, at: [39.5, 19], facing: 100, pose: crouched}
  - {id: mortar, side: imperial, unit: battery, at: [60, 5], facing: 100, base: 50mm, height: 1.2}
  - {id: tank, side: imperial, unit: armour, at: [28, 17], facing: 70, base: {rect: [4.6, 2.8]}, height: 2, size: 5, tags: [vehicle]}

  - {id: feldwebel, side: bauhaus, unit: hussars, at: [36, 34.8], facing: 270, tags: [leader]}
  - {id: hussar-1, side: bauhaus, unit: hussars, at: [38.2, 34.8], facing: 270}
  - {id: hussar-2, side: bauhaus, unit: hussars, at: [33.8, 34.8], facing: 270}
  - {id: hussar-3, side: bauhaus, unit: hussars, at: [40.4, 35.6], facing: 270}
  - {id: machine-gunner, side: bauhaus, unit: support, at: {xy: [60, 41.4], near: 1}, facing: 270}
  - {id: howitzer, side: bauhaus, unit: artillery, at: [12, 43], facing: 280, base: 50mm, height: 1.2}

regions:
  - {id: south, kind: deployment, side: imperial, outline: [[0, 0], [72, 0], [72, 14], [0, 14]]}
  - {id: north, kind: deployment, side: bauhaus, outline: [[0, 34], [72, 34], [72, 48], [0, 48]]}
  - {id: west-objective, kind: objective, outline: [[15.75, 19.75], [17.25, 19.75], [17.25, 21.25], [15.75, 21.25]]}
  - {id: centre-objective, kind: objective, outline: [[36.5, 23.25], [38.0, 23.25], [38.0, 24.75], [36.5, 24.75]]}
  - {id: east-objective, kind: objective, outline: [[54.75, 26.75], [56.25, 26.75], [56.25, 28.25], [54.75, 28.25]]}
