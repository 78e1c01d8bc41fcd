# Frozen: every release must read this file as it is, and rule on it alike. Never edit it.
# Show a key that is added later in a new file beside it.
format: 1
name: Every key
game: warzone
units: in
table: [6 ft, 48]
extra: {author: {name: Zoë, tables: [1, 2.5, null, true]}}
terrain:
  - {id: barricade, box: [6, 0.5, 35.56mm], at: [10, 6], rotation: 90, extra: {paint: grey}}
  - {id: 087589, cylinder: {diameter: 3, height: '5"'}, at: [20, 6], traits: [climbable, x-silo]}
  - id: knoll
    kind: hill
    prism: {outline: [[0, 0], [8, 0], [6, 5]], height: 2}
    at: [24, 2]
  - {id: hedge, kind: soft, box: [1, 2, 4], at: [38, 4, 1], rotation: [90, 0, 90]}
  - {id: copse, kind: woods, area: {outline: [[42, 2], [48, 2], [48, 8], [42, 8]], height: 4}}
  - id: pond
    kind: water
    traits: {rough: false, dangerous: true, impassable: true}
    area: {outline: [[0, 0], [4, 0], [4, 4], [0, 4]], height: 0}
    at: [50, 2]
  - {id: cloud, kind: smoke, level: 2, box: [3, 3, 3], at: [60, 4]}
  - id: yard
    kind: hard
    at: [2, 14]
    wall:
      path: [[0, 0], [10, 0], [10, 4]]
      height: 3
      thickness: 0.5
      doors: [{id: gate, at: [2, 0], floor: 1, width: 2, size: 4, height: 2.5, open: true}, [8, 0]]
      windows:
        - {id: loophole, at: [5, 0], floor: 1, width: 1, size: 1, height: 0.5, sill: 1, open: false}
  - id: depot
    kind: building
    traits: [enclosed]
    at: [22, 18]
    building:
      size: [8, 6]
      thickness: 0.2
      floors: 2
      floor_height: 2.5
      roof: true
      parapet: 0.75
      walls: [{path: [[1, -3], [1, 3]], floor: 1}]
      doors: [{id: front, at: [-2, -3], floor: 1, width: 1.5, size: 3, height: 2, open: false}]
      windows:
        - {id: lookout, at: [4, 1], floor: 2, width: 2, size: 2, height: 1, sill: 0.5, open: true}
      hatches:
        - {id: trap, at: [-2, 1], floor: 1, width: 1, length: 2, rotation: 90, size: 2, open: true}
  - id: pen
    at: [30, 14]
    building: {outline: [[0, 0], [4, 0], [4, 4], [0, 4]], roof: false, walls: [[[2, 0], [2, 4]]]}
  - id: chapel
    kind: ruins
    at: [46, 18]
    ruin:
      size: [12, 10]
      thickness: 0.25
      floors: 2
      floor_height: 3
      walls: [{path: [[-1, -5], [-1, -2]], floor: 1}]
      doors: [{id: porch, at: [-4, -5], floor: 1, width: 1, size: 2, height: 1.75, open: true}]
      windows:
        - {id: lancet, at: [-6, -3], floor: 2, width: 0.5, size: 2, height: 1, sill: 1, open: true}
      hatches:
        - {id: shaft, at: [-2.5, -1], floor: 1, width: 1, length: 1, rotation: 0, size: 2, open: false}
  - {id: hovel, at: [56, 14], ruin: {outline: [[0, 0], [6, 0], [6, 6], [0, 6]]}}
  - {id: down, at: [6, 30], hill: {size: [10, 8], height: 1.5, top: {size: [4, 3]}}}
  - {id: bank, at: [14, 26], hill: {outline: [[0, 0], [8, 0], [8, 8], [0, 8]], height: 2, slope: 45}}
  - id: mesa
    at: [24, 26]
    traits: {smooth: false, dense: true}
    hill:
      outline: [[0, 0], [6, 0], [6, 6], [0, 6]]
      height: 1
      top: {outline: [[2, 2], [4, 2], [4, 4], [2, 4]]}
  - {id: moor, at: [38, 30], heightmap: {file: moor.asc, size: [8, 8], height: 4}}
  - {id: ramp, at: [48, 30], mesh: wedge.stl}
  - id: mirrored
    at: [54, 30]
    mesh: {file: wedge.stl, units: mm, up: z, scale: [-1, 2, 0.5], origin: file}
  - {id: long, at: [62, 30], mesh: {file: wedge.obj, fit: {length: 8}, origin: bounds}}
  - {id: wide, at: [48, 38], mesh: {file: wedge.obj, fit: {width: 1}}}
  - {id: tall, at: [56, 38], mesh: {file: wedge.obj, up: -y, fit: {height: 1.5}}}
models:
  - id: marine
    side: red
    unit: alpha
    at: [4, 6]
    facing: 0
    base: 1
    height: 2
    base_height: 3mm
    eye: 1.5
    arc: 180
    size: 2
    pose: standing
    tags: [leader, x-veteran]
    extra: {points: 25}
  - {id: medic, side: red, unit: alpha, at: [4, 9], facing: 0, tags: [hidden]}
  - {id: raider, side: blue, unit: beta, at: [10.75, 6], base: 1, height: 2, facing: 180}
  - {id: sniper, side: red, at: {xy: [23.5, 17], near: 3}, pose: crouched}
  - {id: lodger, side: blue, at: [24.5, 17], pose: prone, tags: [casualty]}
  - {id: rider, side: blue, at: [6, 30], base: {oval: [50mm, 25mm]}, tags: [mounted]}
  - {id: truck, side: blue, at: [30, 42], base: {rect: [4, 2]}, facing: 90, size: 5, tags: [vehicle]}
  - {id: drone, side: blue, at: [36, 42, 6], tags: [airborne]}
  - id: statue
    at: [4, 42]
    figure: {file: wedge.stl, units: mm, up: z, scale: 0.5, front: -x, origin: bounds}
  - {id: idol, at: [10, 42], figure: {file: wedge.obj, fit: {height: 3}}}
  - {id: bust, at: [16, 42], figure: {file: wedge.obj, fit: {length: 1}}}
  - {id: totem, at: [22, 42], figure: {file: wedge.obj, fit: {width: 1}}}
regions:
  - id: west
    kind: deployment
    side: red
    outline: [[0, 0], [8, 0], [8, 12], [0, 12]]
    location: 1
    extra: {note: kept}
  - {id: jungle, location: 2, obstructed: true, entrance: 3, outline: [[8, 0], [16, 0], [16, 12], [8, 12]]}
