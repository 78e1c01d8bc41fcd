# A building with rooms, in a walled garden. Cybertronic raids from the south, and Imperial holds
# the house. Doors have ids, so a question can open or close them:
#
#   geom sight embassy breacher sentry
#   geom sight embassy breacher sentry --place "front-door={open: false}"
format: 1
name: Embassy
game: warzone
table: [36, 30]

terrain:
  # Downstairs, a hall runs north from the front door, with two rooms on either side. Upstairs are
  # a ballroom and a study. Walls and openings are measured from the middle of the house.
  - id: house
    at: [18, 19]
    building:
      size: [18, 11]
      floors: 2
      parapet: 0.6
      walls:
        - {path: [[-2, -5.5], [-2, 5.5]], floor: 1}
        - [[2, -5.5], [2, 5.5]]
        - {path: [[-9, 0], [-2, 0]], floor: 1}
        - {path: [[2, 0], [9, 0]], floor: 1}
      doors:
        - {id: front-door, at: [0, -5.5], width: 2, open: true}
        - {id: back-door, at: [0, 5.5]}
        - {id: office-door, at: [-2, -2.5], open: true}
        - {id: archive-door, at: [-2, 2.5]}
        - {id: guardroom-door, at: [2, -2.5], open: true}
        - {id: kitchen-door, at: [2, 2.5]}
        - {id: study-door, at: [2, 0], floor: 2}
        - {id: balcony-door, at: [0, -5.5], floor: 2, open: true}
      windows: [[-7, -5.5], [-4, -5.5], [4, -5.5], [7, -5.5], [-9, -2.5], [-9, 2.5], [9, -2.5], [9, 2.5], [-5.5, 5.5], [5.5, 5.5],
                {at: [-7, -5.5], floor: 2}, {at: [-4, -5.5], floor: 2}, {at: [4, -5.5], floor: 2}, {at: [7, -5.5], floor: 2},
                {at: [-9, -2.5], floor: 2}, {at: [-9, 2.5], floor: 2}, {at: [9, -2.5], floor: 2}, {at: [9, 2.5], floor: 2}]
      hatches: [{id: stairs, at: [0, 3.5], open: true}, {id: skylight, at: [6.5, 3], floor: 2, open: true}]
  - {id: balcony, kind: building, box: [6, 2.5, 0.25], at: [18, 12.25, 2.75]}
  - {id: balustrade, kind: building, at: [18, 12.25], rests_on: balcony, wall: {path: [[-2.9, 1.25], [-2.9, -1.15], [2.9, -1.15], [2.9, 1.25]], height: 0.6, thickness: 0.2}}
  - {id: column-west, kind: building, cylinder: {diameter: 0.5, height: 2.75}, at: [15.4, 11.4]}
  - {id: column-east, kind: building, cylinder: {diameter: 0.5, height: 2.75}, at: [20.6, 11.4]}
  - {id: desk, kind: soft, box: [2, 1, 0.7], at: [12, 17], rests_on: house}
  - {id: safe, box: [1, 1, 1.2], at: [10.2, 23.3], rests_on: house}
  - {id: water-tank, cylinder: {diameter: 2, height: 1.6}, at: {xy: [12, 22], near: 6}, rests_on: house}

  # The garden.
  - {id: drive, kind: soft, area: {outline: [[0, 1], [36, 1], [36, 4.5], [20, 4.5], [20, 13.5], [16, 13.5], [16, 4.5], [0, 4.5]], height: 0.02}}
  - {id: garden-wall-west, wall: {path: [[15.5, 6.5], [2, 6.5], [2, 24]], height: 1, thickness: 0.4}}
  - {id: garden-wall-east, wall: {path: [[20.5, 6.5], [34, 6.5], [34, 24]], height: 1, thickness: 0.4}}
  - {id: lodge, at: [30.5, 9.5], building: {size: [4.5, 4], floor_height: 2.6, doors: [[-2.25, 0]], windows: [[0, -2], [0, 2]]}}
  - {id: hedge-west, kind: soft, box: [5, 0.7, 0.9], at: [11.5, 10]}
  - {id: hedge-east, kind: soft, box: [4.4, 0.7, 0.9], at: [24.2, 10]}
  - {id: pool, kind: water, area: {outline: [[29, 14], [32.4, 14], [32.4, 22], [29, 22]], height: 0.05}}
  - {id: cypresses, trees: {outline: [[2.8, 14], [7, 13], [7.4, 20], [6.5, 28.5], [2.8, 28.5]], height: 4}}
  - {id: van, box: [4, 2, 1.8], at: [9, 2.8], rotation: 6}

models:
  - {id: commander, side: cybertronic, unit: raiders, at: [15, 5.3], facing: 70, tags: [leader]}
  - {id: breacher, side: cybertronic, unit: raiders, at: [18, 6.6], facing: 90}
  - {id: chasseur, side: cybertronic, unit: raiders, at: [21, 5.3], facing: 110}
  - {id: cuirassier, side: cybertronic, unit: heavy, at: [26, 3], facing: 110, base: 40mm, height: 1.8, size: 3}

  - {id: sentry, side: imperial, unit: guards, at: [18, 16.5], facing: 270}
  - {id: corporal, side: imperial, unit: guards, at: [22, 14.6], facing: 260, tags: [leader]}
  - {id: clerk, side: imperial, unit: guards, at: [14, 14.6], facing: 280}
  - {id: ambassador, side: imperial, unit: staff, at: {xy: [19.2, 12.2], near: 3}, facing: 270, tags: [leader]}
  - {id: sniper, side: imperial, unit: overwatch, at: {xy: [25.5, 14.6], near: 6}, facing: 250}

regions:
  - {id: street, kind: deployment, side: cybertronic, outline: [[0, 0], [36, 0], [36, 6], [0, 6]]}
  - {id: grounds, kind: deployment, side: imperial, outline: [[8, 13], [28, 13], [28, 30], [8, 30]]}
  - {id: west-objective, kind: objective, outline: [[7.0, 8.5], [8.5, 8.5], [8.5, 10.0], [7.0, 10.0]]}
  - {id: east-objective, kind: objective, outline: [[26.5, 8.0], [28.0, 8.0], [28.0, 9.5], [26.5, 9.5]]}
