# Hills with flyers. The ridge parts the infantry, but hides little from the air. A flyer is given
# its height as a third number in `at`, and the tag `airborne`.
#
#   geom sight highlands gunship chieftain
format: 1
name: Highlands
game: warsurge
table: [48, 48]

terrain:
  - {id: ridge, at: [23, 25], rotation: -20, hill: {size: [24, 13], height: 3, top: [15, 5]}}
  - {id: summit, at: [19.5, 26.3], rests_on: ridge, rotation: -20, hill: {size: [6.5, 4], height: 1.4, top: [3.4, 1.8]}}
  - {id: cairn, cylinder: {diameter: 0.9, height: 1.2}, at: [19.5, 26.3], rests_on: summit}
  - {id: ben, at: [9, 39.5], rotation: 25, hill: {size: [16, 12], height: 3, top: [9, 6.5]}}
  - {id: ben-top, at: [8.5, 39.4], rests_on: ben, rotation: 25, hill: {size: [7, 5.4], height: 2.4, top: [2.6, 2]}}
  - {id: fell, at: [39, 9], rotation: 25, hill: {size: [15, 12], height: 2.5, top: [8, 6]}}
  - {id: knowe, at: [7.5, 13], rotation: 70, hill: {size: [11, 8], height: 1.5}}
  - {id: crag, traits: [impassable], at: [37, 32], hill: {outline: [[0, 1], [4, -1], [9, 1], [9.5, 6], [5, 9], [0.5, 6]], height: 3.4, slope: 55}}

  - id: watchtower
    at: [39.5, 9.2]
    rests_on: fell
    rotation: 25
    building:
      size: [3.6, 3.6]
      floors: 2
      floor_height: 2.6
      parapet: 0.6
      doors: [{at: [0, -1.8], open: true}]
      windows: [{at: [0, 1.8], floor: 2}, {at: [-1.8, 0], floor: 2}, {at: [0, -1.8], floor: 2}]
      hatches: [{at: [-0.8, 0.8], open: true}, {at: [0.8, 0.8], floor: 2, open: true}]
  - {id: croft, at: [25, 40], rotation: -100, ruin: {size: [4.5, 6], floors: 1}}
  - {id: sheepfold, at: [16, 8], wall: {path: [[0, 0], [-0.5, 4], [5, 5.2], [9, 4.4]], height: 0.8, thickness: 0.4}}
  - {id: dyke, at: [24, 35], wall: {path: [[0, 0], [5, -0.6], [9, -2.5]], height: 0.8, thickness: 0.4}}
  - {id: loch, kind: water, area: {outline: [[37, 22], [39, 19], [43, 18.4], [46.6, 20.5], [47, 25], [44.5, 28.5], [40.5, 28.8], [38.4, 26]], height: 0.05}}
  - {id: pines-west, trees: {outline: [[0.6, 22], [5, 20.5], [9, 23], [9.4, 28], [5, 30.6], [0.6, 29]], height: 4}}
  - {id: pines-north, trees: {outline: [[30, 41], [34, 39.5], [38, 42.5], [44, 43], [46, 47.3], [31, 47.3]], height: 4}}

models:
  - {id: captain, side: expedition, unit: troopers, at: [20.5, 11.6], facing: 90, tags: [leader]}
  - {id: trooper-1, side: expedition, unit: troopers, at: [18.3, 11.2], facing: 90}
  - {id: trooper-2, side: expedition, unit: troopers, at: [22.8, 11.5], facing: 80}
  - {id: crawler, side: expedition, unit: armour, at: [28, 6], facing: 100, base: {rect: [4, 2.5]}, height: 1.8, size: 4, tags: [vehicle]}
  - {id: gunship, side: expedition, unit: air-support, at: [14, 17, 8], facing: 50, base: {oval: [4.2, 2.8]}, height: 1.2, size: 4, tags: [airborne, vehicle]}

  - {id: chieftain, side: clans, unit: warband, at: [27, 36], facing: 260, tags: [leader]}
  - {id: warrior-1, side: clans, unit: warband, at: [24.8, 36.2], facing: 270}
  - {id: warrior-2, side: clans, unit: warband, at: [29.3, 35.6], facing: 250}
  - {id: lookout, side: clans, unit: scouts, at: [26.5, 23.7], facing: 250}
  - {id: glider-1, side: clans, unit: gliders, at: [34, 27, 7], facing: 220, base: 40mm, tags: [airborne, leader]}
  - {id: glider-2, side: clans, unit: gliders, at: [36.4, 25.6, 7], facing: 220, base: 40mm, tags: [airborne]}

regions:
  - {id: south, kind: deployment, side: expedition, outline: [[0, 0], [48, 0], [48, 12], [0, 12]]}
  - {id: north, kind: deployment, side: clans, outline: [[0, 36], [48, 36], [48, 48], [0, 48]]}
  - {id: west-objective, kind: objective, outline: [[9.0, 23.0], [10.5, 23.0], [10.5, 24.5], [9.0, 24.5]]}
  - {id: centre-objective, kind: objective, outline: [[23.0, 23.0], [24.5, 23.0], [24.5, 24.5], [23.0, 24.5]]}
  - {id: east-objective, kind: objective, outline: [[37.5, 23.0], [39.0, 23.0], [39.0, 24.5], [37.5, 24.5]]}
