# Two patrols meet where the supply roads cross. Capitol comes from the south, the Legion from the
# north. Lengths are inches from the south-west corner, and angles run anticlockwise from east.
#
#   geom sight crossroads marine legionnaire
format: 1
name: Crossroads
game: warzone-eternal
table: [36, 36]

terrain:
  # The roads are flat areas with no traits, so they change no ruling.
  - {id: high-road, kind: soft, area: {outline: [[16, 0], [20, 0], [20, 36], [16, 36]], height: 0.02}}
  - {id: mill-lane, kind: soft, area: {outline: [[0, 14.5], [10, 15.5], [26, 15.5], [36, 14], [36, 18], [26, 19.5], [10, 19.5], [0, 18.5]], height: 0.02}}

  # The junction. The legionnaire's base touches the barricade, which earns it the armour bonus.
  - {id: barricade, box: [3.6, 0.4, 0.9], at: [22.6, 20.5]}
  - {id: barricade-east, box: [2.6, 0.4, 0.9], at: [26.6, 20.5], rotation: -10}
  - {id: roadblock-north, box: [2.4, 0.4, 0.9], at: [17.4, 25], rotation: 12}
  - {id: roadblock-south, box: [2.4, 0.4, 0.9], at: [18.7, 10.5], rotation: -14}
  - {id: crate-1, kind: soft, box: [1, 1, 1], at: [21.7, 13.6], rotation: 15}
  - {id: crate-2, kind: soft, box: [1, 1, 1], at: [22.9, 13.4], rotation: -8}
  - {id: crate-3, kind: soft, box: [0.8, 0.8, 0.8], at: [22.3, 13.5], rests_on: crate-1, rotation: 32}

  # North-west: a ruined inn. A broken wall is a prism drawn side on, then stood up by a quarter
  # turn about x. The notches in its outline are doors and windows.
  - {id: inn, kind: ruins, area: {outline: [[6.5, 22], [15, 22], [15, 29], [6.5, 29]], height: 0.1}}
  - id: inn-front
    kind: building
    at: [7, 22.8]
    rotation: [90, 0, 0]
    prism:
      outline: [[0, 0], [1.4, 0], [1.4, 1.8], [1.7, 2.2], [2.2, 2.4], [2.7, 2.2], [3, 1.8], [3, 0], [7.5, 0], [7.5, 2],
                [6.9, 2.3], [6.4, 1.9], [6.4, 0.9], [4.8, 0.9], [4.8, 2.2], [4.2, 2.6], [3.8, 3.3], [2.6, 3.1], [1.8, 3.9], [0, 4.2]]
      height: 0.3
  - id: inn-gable
    kind: building
    at: [7, 22.8]
    rotation: [90, 0, 90]
    prism: {outline: [[0, 0], [5.4, 0], [5.4, 4.2], [2.7, 6.2], [0, 4.2]], height: 0.3}
  - id: inn-back
    kind: building
    at: [7, 28.5]
    rotation: [90, 0, 0]
    prism:
      outline: [[0, 0], [7.5, 0], [7.5, 1.2], [6.6, 1.6], [6.2, 2.8], [5.2, 3], [4.8, 4], [3.8, 4.2], [3.8, 3.1], [2.6, 3.1], [2.6, 4.2], [0, 4.2]]
      height: 0.3
  - {id: inn-loft, kind: building, at: [7.3, 22.8, 2.5], prism: {outline: [[0, 0], [2.2, 0], [2.9, 1.6], [2.4, 2.6], [3.8, 3.8], [4.4, 5.4], [0, 5.4]], height: 0.2}}
  - {id: inn-stairs, stairs: {path: [[13, 24.2], [10.1, 24.2]], width: 1.4, height: 2.7}}
  - {id: inn-rubble, kind: ruins, box: [1.3, 0.8, 0.4], at: [13.4, 26.6], rotation: 35}

  # North-east: grain silos, and what is left of the weigh house.
  - {id: silo-1, cylinder: {diameter: 3.4, height: 5}, at: [23.5, 30]}
  - {id: silo-1-cap, cylinder: {diameter: 2.2, height: 0.4}, at: [23.5, 30], rests_on: silo-1}
  - {id: silo-2, cylinder: {diameter: 3.4, height: 4}, at: [27.4, 31.2]}
  - {id: silo-2-cap, cylinder: {diameter: 2.2, height: 0.4}, at: [27.4, 31.2], rests_on: silo-2}
  - {id: weigh-house, kind: ruins, area: {outline: [[28.5, 22], [34.5, 22], [34.5, 27], [28.5, 27]], height: 0.1}}
  - id: weigh-house-back
    kind: building
    at: [29, 26.6]
    rotation: [90, 0, 0]
    prism: {outline: [[0, 0], [5, 0], [5, 3.4], [3.9, 3.2], [3.3, 2.3], [3.3, 1], [2, 1], [2, 2.2], [1, 1.9], [0, 1]], height: 0.3}
  - id: weigh-house-side
    kind: building
    at: [33.7, 22.5]
    rotation: [90, 0, 90]
    prism: {outline: [[0, 0], [3.8, 0], [3.8, 3.4], [2.6, 3], [2, 1.9], [0.8, 1.6], [0, 0.7]], height: 0.3}
  - {id: drum-1, cylinder: {diameter: 0.7, height: 1}, at: [21.2, 26.8]}
  - {id: drum-2, cylinder: {diameter: 0.7, height: 1}, at: [22, 27.1]}

  # South-west: a blockhouse with a flat roof, and a hedged field.
  - {id: blockhouse, kind: building, box: [4.5, 4, 2.6], at: [5.5, 11.5]}
  - {id: blockhouse-parapet, kind: building, at: [3.25, 9.5], rests_on: blockhouse, prism: {outline: [[0, 0], [4.5, 0], [4.5, 0.25], [0.25, 0.25], [0.25, 3.75], [4.5, 3.75], [4.5, 4], [0, 4]], height: 0.4}}
  - {id: blockhouse-stairs, stairs: {path: [[10.5, 10.4], [7.75, 10.4]], width: 1.3, height: 2.6}}
  - {id: hedge-1, kind: soft, box: [5, 0.6, 0.9], at: [12.5, 7.6], rotation: 4}
  - {id: hedge-2, kind: soft, box: [4, 0.6, 0.9], at: [15, 4.4], rotation: 90}
  - {id: hedge-3, kind: soft, box: [5, 0.6, 0.9], at: [3.5, 20], rotation: 6}

  # South-east: a pond below a stepped knoll.
  - {id: pond, kind: water, at: [21, 6.5], area: {outline: [[0.4, 2], [1, 0.9], [2.2, 0.3], [3.8, 0.4], [5, 1.2], [5.6, 2.5], [5.4, 3.8], [4.4, 4.7], [3, 4.9], [1.9, 4.2], [0.8, 3.3]], height: 0.05}}
  - {id: knoll, kind: hill, at: [27.5, 4], prism: {outline: [[0, 3], [1.2, 0.8], [4, 0], [7, 1], [8, 4], [7.4, 7.4], [4.6, 9], [1.6, 8.2], [0.4, 6]], height: 0.7}}
  - {id: knoll-top, kind: hill, at: [27.5, 4], rests_on: knoll, prism: {outline: [[2, 3.4], [3.4, 1.8], [6, 2.2], [6.8, 4.4], [6, 6.8], [3.8, 7.4], [2.2, 6]], height: 0.7}}

  # In this game a wood is its zone, and blocks a line after 2 inches. The trees count in Warzone and
  # Warsurge.
  - {id: copse, trees: {outline: [[1, 28], [3, 25.5], [5.5, 26.5], [6, 30], [11, 30.2], [14, 31.5], [13.5, 34.6], [7, 35.3], [1.5, 34]], height: 4}}

models:
  - {id: sergeant, side: capitol, unit: rifles, at: [10.2, 12.2], facing: 40, tags: [leader]}
  - {id: marine, side: capitol, unit: rifles, at: [12.4, 14], facing: 35}
  - {id: gunner, side: capitol, unit: rifles, at: [14.2, 11.2], facing: 55}
  - {id: sniper, side: capitol, unit: scouts, at: {xy: [6.9, 12], near: 2.6}, facing: 15}

  - {id: legionnaire, side: legion, unit: cohort, at: [22.4, 21.3], facing: 215}
  - {id: necromutant, side: legion, unit: cohort, at: [26, 22.2], facing: 220, height: 1.5, tags: [leader]}
  - {id: thrall, side: legion, unit: cohort, at: [19.4, 24], facing: 240}
  - {id: razide, side: legion, unit: brute, at: [28.5, 15.8], facing: 190, base: 50mm, height: 2.2, size: 3}

regions:
  - {id: south, kind: deployment, side: capitol, outline: [[0, 0], [36, 0], [36, 6], [0, 6]]}
  - {id: north, kind: deployment, side: legion, outline: [[0, 30], [36, 30], [36, 36], [0, 36]]}
  - {id: west-objective, kind: objective, outline: [[6.5, 17.0], [8.0, 17.0], [8.0, 18.5], [6.5, 18.5]]}
  - {id: centre-objective, kind: objective, outline: [[17.0, 17.0], [18.5, 17.0], [18.5, 18.5], [17.0, 18.5]]}
  - {id: east-objective, kind: objective, outline: [[28.0, 17.0], [29.5, 17.0], [29.5, 18.5], [28.0, 18.5]]}
