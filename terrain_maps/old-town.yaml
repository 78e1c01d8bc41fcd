# Dense ruins: over half the table is terrain, and no street runs straight across it. Capitol comes
# from the south and the Legion from the north, and each has a marksman upstairs.
#
#   geom targets old-town marksman
format: 1
name: Old Town
game: warzone-eternal
table: [36, 36]

terrain:
  - {id: square, kind: soft, area: {outline: [[11, 11], [25, 11], [25, 25], [11, 25]], height: 0.02}}
  - {id: fountain, kind: water, at: [18, 18], area: {outline: [[1.8, 0], [0.9, 1.56], [-0.9, 1.56], [-1.8, 0], [-0.9, -1.56], [0.9, -1.56]], height: 0.05}}
  - {id: fountain-rim, at: [18, 18], wall: {path: [[1.8, 0], [0.9, 1.56], [-0.9, 1.56], [-1.8, 0], [-0.9, -1.56], [0.9, -1.56], [1.8, 0]], height: 0.5, thickness: 0.3}}
  - {id: plinth, box: [1.2, 1.2, 1], at: [18, 18], rotation: 45}
  - {id: column, cylinder: {diameter: 0.7, height: 3}, at: [18, 18], rests_on: plinth}

  # A ruin is tallest at its south-west corner until it is turned. Openings turn with it. Most of
  # these have their tall walls towards the square, where they block most.
  - id: guildhall
    at: [5.5, 30.5]
    rotation: 90
    ruin:
      size: [9, 9]
      floors: 3
      doors: [{at: [-2.5, -4.5], open: true}]
      windows: [[0, -4.5], [-4.5, -2.5], [-4.5, 0], {at: [-3, -4.5], floor: 2}, {at: [-1, -4.5], floor: 2}, {at: [-4.5, -2.5], floor: 2}, {at: [-3, -4.5], floor: 3}, {at: [-4.5, -3], floor: 3}]
  - id: library
    at: [17.5, 31.5]
    ruin:
      size: [10, 7]
      doors: [{at: [-3, -3.5], open: true}]
      windows: [[0, -3.5], [-5, -1.5], {at: [-3.5, -3.5], floor: 2}, {at: [-1.5, -3.5], floor: 2}, {at: [-5, -2], floor: 2}]
  - id: barracks
    at: [30, 30.5]
    rotation: 180
    ruin:
      size: [10, 9]
      floors: 3
      doors: [{at: [-5, -2.5], open: true}]
      windows: [[-3, -4.5], [0, -4.5], [-5, 0], {at: [-3, -4.5], floor: 2}, {at: [-1, -4.5], floor: 2}, {at: [-5, -2.5], floor: 2}, {at: [-3.5, -4.5], floor: 3}, {at: [-5, -3], floor: 3}]
  - id: chapel
    at: [5.5, 18.5]
    rotation: 82
    ruin:
      size: [9, 8]
      doors: [{at: [-2.5, -4], open: true}]
      windows: [[0, -4], [-4.5, -2], [-4.5, 0], {at: [-3, -4], floor: 2}, {at: [-4.5, -2.5], floor: 2}]
  - id: granary
    at: [30.5, 17.5]
    rotation: -98
    ruin:
      size: [9, 8]
      doors: [{at: [-2.5, -4], open: true}]
      windows: [[0, -4], [-4.5, -2], [-4.5, 0], {at: [-3, -4], floor: 2}, {at: [-4.5, -2.5], floor: 2}]
  - id: tannery
    at: [6, 5.5]
    ruin:
      size: [10, 9]
      doors: [{at: [-2.5, -4.5], open: true}]
      windows: [[0, -4.5], [-5, -2.5], [-5, 0], {at: [-3.5, -4.5], floor: 2}, {at: [-1.5, -4.5], floor: 2}, {at: [-5, -2.5], floor: 2}]
  - id: market
    at: [18.5, 4.5]
    rotation: 180
    ruin: {size: [10, 7], floors: 1, doors: [{at: [-3.5, -3.5], open: true, height: 1.8}], windows: [[-5, -2]]}
  - id: inn
    at: [30.5, 5.5]
    rotation: -90
    ruin:
      size: [9, 9]
      doors: [{at: [-4.5, -2.5], open: true}]
      windows: [[-2.5, -4.5], [0, -4.5], [-4.5, 0], {at: [-3, -4.5], floor: 2}, {at: [-4.5, -3], floor: 2}]

  # Stairs run up beside the broken edge of each upper floor. They have their ruin's at and rotation,
  # so their paths are measured as its openings are.
  - {id: guildhall-stairs, rests_on: guildhall, at: [5.5, 30.5], rotation: 90, stairs: {path: [[3.18, 0.6], [3.18, -2.6]], width: 1.4, height: 3}}
  - {id: guildhall-upper-stairs, rests_on: guildhall, at: {xy: [5.5, 30.5], near: 3}, rotation: 90, stairs: {path: [[1.49, -0.8], [1.49, -4]], width: 1.4, height: 3}}
  - {id: library-stairs, rests_on: library, at: [17.5, 31.5], stairs: {path: [[2.7, 1.6], [2.7, -1.6]], width: 1.4, height: 3}}
  - {id: barracks-stairs, rests_on: barracks, at: [30, 30.5], rotation: 180, stairs: {path: [[3.45, 0.6], [3.45, -2.6]], width: 1.4, height: 3}}
  - {id: barracks-upper-stairs, rests_on: barracks, at: {xy: [30, 30.5], near: 3}, rotation: 180, stairs: {path: [[1.57, -0.8], [1.57, -4]], width: 1.4, height: 3}}
  - {id: chapel-stairs, rests_on: chapel, at: [5.5, 18.5], rotation: 82, stairs: {path: [[2.5, 1.1], [2.5, -2.1]], width: 1.4, height: 3}}
  - {id: granary-stairs, rests_on: granary, at: [30.5, 17.5], rotation: -98, stairs: {path: [[2.5, 1.1], [2.5, -2.1]], width: 1.4, height: 3}}
  - {id: tannery-stairs, rests_on: tannery, at: [6, 5.5], stairs: {path: [[2.7, 0.6], [2.7, -2.6]], width: 1.4, height: 3}}
  - {id: inn-stairs, rests_on: inn, at: [30.5, 5.5], rotation: -90, stairs: {path: [[2.5, 0.6], [2.5, -2.6]], width: 1.4, height: 3}}

  # Two fallen houses close the long streets.
  - {id: bakery, at: [12.8, 23.6], rotation: -70, ruin: {size: [4.5, 3.6], floors: 1}}
  - {id: smithy, at: [23.2, 12.4], rotation: 110, ruin: {size: [4.5, 3.6], floors: 1}}
  - {id: rubble-west, kind: ruins, at: [12.6, 12.6], hill: {size: [4, 3], height: 0.6}, rotation: -40}
  - {id: rubble-east, kind: ruins, at: [23.4, 23.4], hill: {size: [4, 3], height: 0.6}, rotation: -40}
  - {id: barricade-south, box: [3.4, 0.4, 0.9], at: [17.6, 12.6], rotation: 8}
  - {id: barricade-north, box: [3.4, 0.4, 0.9], at: [18.4, 23.4], rotation: 8}
  - {id: cart, kind: soft, box: [2, 1.1, 1], at: [13, 17.6], rotation: 70}
  - {id: stall, kind: soft, box: [2, 1.1, 1], at: [23, 18.4], rotation: 70}

models:
  - {id: sergeant, side: capitol, unit: rifles, at: [16.6, 11.4], facing: 80, tags: [leader]}
  - {id: marine, side: capitol, unit: rifles, at: [18.6, 11.7], facing: 90}
  - {id: gunner, side: capitol, unit: rifles, at: [19.4, 9.6], facing: 95}
  - {id: medic, side: capitol, unit: rifles, at: [15.4, 9.4], facing: 70}
  - {id: marksman, side: capitol, unit: scouts, at: {xy: [3.6, 3.6], near: 3}, facing: 50, tags: [leader]}

  - {id: necromutant, side: legion, unit: cohort, at: [19.4, 24.6], facing: 260, height: 1.5, tags: [leader]}
  - {id: legionnaire, side: legion, unit: cohort, at: [17.4, 24.3], facing: 270}
  - {id: thrall, side: legion, unit: cohort, at: [16.8, 26.5], facing: 275}
  - {id: razide, side: legion, unit: brute, at: [23.6, 26.6], facing: 240, base: 50mm, height: 2.2, size: 3}
  - {id: stalker, side: legion, unit: hunters, at: {xy: [32.4, 32.4], near: 3}, facing: 230, tags: [leader]}

regions:
  - {id: south, kind: deployment, side: capitol, outline: [[0, 0], [36, 0], [36, 6], [0, 6]]}
  - {id: north, kind: deployment, side: legion, outline: [[0, 30], [36, 30], [36, 36], [0, 36]]}
  - {id: west-objective, kind: objective, outline: [[6.5, 17.0], [8.0, 17.0], [8.0, 18.5], [6.5, 18.5]]}
  - {id: centre-objective, kind: objective, outline: [[14.0, 17.0], [15.5, 17.0], [15.5, 18.5], [14.0, 18.5]]}
  - {id: east-objective, kind: objective, outline: [[28.0, 17.0], [29.5, 17.0], [29.5, 18.5], [28.0, 18.5]]}
