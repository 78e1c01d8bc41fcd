# A Warfighter track of six Location cards, from the landing zone to the objective. Only the cards
# count in this game: the scenery shows what is printed on them.
#
#   geom range patrol sergeant officer
#   geom placement patrol sniper beyond --offset 2
format: 1
name: Patrol
game: warfighter
table: [44, 14]

terrain:
  - {id: pad, kind: soft, area: {outline: [[2, 7.5], [7, 7.5], [7, 12], [2, 12]], height: 0.02}}
  - {id: supplies, kind: soft, box: [1.2, 1, 0.9], at: [3.2, 10.8], rotation: 15}
  - {id: stream, kind: water, area: {outline: [[10.5, 1], [13, 1], [13.8, 5], [13, 9], [14, 13], [11.5, 13], [10.6, 9], [11.4, 5]], height: 0.05}}
  - {id: palms, kind: woods, area: {outline: [[15.8, 6.5], [18, 5.5], [21.4, 6.5], [21.4, 12.7], [15.8, 12.7]], height: 4}}
  - {id: hut, at: [25.5, 10.2], building: {size: [4.4, 3.6], floor_height: 2.5, doors: [{at: [-0.9, -1.8], open: true}], windows: [[1.1, -1.8], [-2.2, 0]]}}
  - {id: fence, kind: soft, wall: {path: [[23.2, 2], [23.2, 6]], height: 0.8}}
  - {id: rise, at: [32.5, 9], hill: {size: [5.8, 7], height: 1.4, top: [3, 4]}}
  - {id: command-post, at: [39.6, 10], building: {size: [4.6, 4.4], floors: 2, floor_height: 2.4, parapet: 0.5, doors: [[0, -2.2]], windows: [[-2.3, 0], {at: [-2.3, 0], floor: 2}, {at: [0, -2.2], floor: 2}]}}
  - {id: sandbags, wall: {path: [[38.4, 2], [37.2, 3], [37.2, 5.6], [38.4, 6.6]], height: 0.8, thickness: 0.5}}

models:
  - {id: sergeant, side: squad, unit: patrol, at: [9.6, 5.4], facing: 0, tags: [leader]}
  - {id: scout, side: squad, unit: patrol, at: [17, 3.4], facing: 0}
  - {id: gunner, side: squad, unit: patrol, at: [5.6, 3.2], facing: 0}
  - {id: medic, side: squad, unit: patrol, at: [3.4, 5.4], facing: 0}

  - {id: rifleman, side: hostiles, unit: picket, at: [24.6, 4.2], facing: 180}
  - {id: sniper, side: hostiles, unit: picket, at: [32.5, 9], facing: 190}
  - {id: guard, side: hostiles, unit: staff, at: [38.4, 4.3], facing: 180}
  - {id: officer, side: hostiles, unit: staff, at: [40.8, 5.2], facing: 180, tags: [leader]}

regions:
  # `entrance` is the cost of moving on to a card. An `obstructed` card stops attacks through it.
  # `engage` is the cost of fighting hand to hand there. Nobody moves or attacks into the Objective
  # until it is no longer `inactive`. docs/games/warfighter.md has the other keys.
  - {id: landing-zone, location: 1, entrance: 0, engage: 1, reinforce: never, outline: [[1.2, 1], [7.8, 1], [7.8, 13], [1.2, 13]]}
  - {id: ford, location: 2, entrance: 2, engage: 2, outline: [[8.2, 1], [14.8, 1], [14.8, 13], [8.2, 13]]}
  - {id: grove, location: 3, entrance: 3, engage: 1, obstructed: true, outline: [[15.2, 1], [21.8, 1], [21.8, 13], [15.2, 13]]}
  - {id: village, location: 4, entrance: 2, engage: 1, obstacle: true, reinforce: always, outline: [[22.2, 1], [28.8, 1], [28.8, 13], [22.2, 13]]}
  - {id: hillside, location: 5, entrance: 3, night_entrance: 1, engage: 2, outline: [[29.2, 1], [35.8, 1], [35.8, 13], [29.2, 13]]}
  - {id: objective, location: 6, card: objective, inactive: true, entrance: 4, engage: 2, outline: [[36.2, 1], [42.8, 1], [42.8, 13], [36.2, 13]]}
  - {id: start, kind: deployment, side: squad, outline: [[1.6, 1.4], [7.4, 1.4], [7.4, 12.6], [1.6, 12.6]]}
  - {id: garrison, kind: deployment, side: hostiles, outline: [[36.6, 1.4], [42.4, 1.4], [42.4, 12.6], [36.6, 12.6]]}
