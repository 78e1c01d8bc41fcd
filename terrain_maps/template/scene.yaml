# A scene to make your own. `geom check FILE` finds its faults, and `geom sight FILE scout guard`
# asks a first question.
#
# Lengths are inches unless they say otherwise, as 30mm does. x runs east and y north from the
# table's south-west corner. Angles run anticlockwise from east.
format: 1
name: My table
game: warzone-eternal  # or warzone, eternal-war, warsurge, warfighter
table: [36, 36]

terrain:
  # Each piece has an id and a shape. A box is [length, width, height], centred on `at`.
  - {id: barricade, box: [4, 0.5, 0.9], at: [18, 21], rotation: 0}
  - {id: silo, cylinder: {diameter: 3, height: 5}, at: [29, 27]}
  - {id: knoll, hill: {size: [10, 7], height: 1.5}, at: [28, 11]}
  - {id: cairn, cylinder: {diameter: 1, height: 1}, at: [28, 11], rests_on: knoll}  # finds its height
  - {id: chapel, ruin: {size: [8, 6], floors: 2}, at: [8, 26]}

  # Doors and windows are points on a wall, measured from the middle of the building.
  - id: depot
    at: [8, 11]
    building:
      size: [7, 5]
      doors: [{id: depot-door, at: [0, -2.5], open: true}]
      windows: [[3.5, 0]]

  # Stairs, a ramp and a bridge run along a path of two points. These stairs lead to the depot's roof.
  - {id: steps, stairs: {path: [[1, 11], [4.5, 11]], height: 3}}
  - {id: footbridge, bridge: {path: [[5, 14.5], [5, 21.5]], height: 1}}

  # An area has no solid: the game's rule for its `kind` says what it does. The kinds are hard,
  # soft, building, hill, ruins, woods, water and smoke.
  - {id: brook, kind: water, area: {outline: [[0, 17], [12, 17], [12, 19], [0, 19]], height: 0.05}}

  # Trees make an area of woods. In a game with no rule for woods, they block lines themselves.
  - {id: copse, trees: {outline: [[22, 16], [30, 17], [31, 22], [24, 23]], height: 4}}

  # A 3D model of your own, in STL, OBJ, PLY, glTF or 3MF, by its path from this file:
  # - {id: tower, kind: building, mesh: {file: tower.stl, units: mm}, at: [14, 16]}

models:
  # A model at [x, y] stands on the ground there. For an upper floor, write {xy: [x, y], near: 3}.
  # With `rests_on: footbridge`, it stands on that piece, and goes wherever the piece is moved.
  - {id: sergeant, side: blue, unit: patrol, at: [16, 5], facing: 90, tags: [leader]}
  - {id: scout, side: blue, unit: patrol, at: [18, 5], facing: 90, base: 30mm, height: 1.4}
  - {id: guard, side: red, unit: watch, at: [18, 22], facing: 270}

regions:
  - {id: south, kind: deployment, side: blue, outline: [[0, 0], [36, 0], [36, 6], [0, 6]]}
  - {id: north, kind: deployment, side: red, outline: [[0, 30], [36, 30], [36, 36], [0, 36]]}
