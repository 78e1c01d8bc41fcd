# A frozen file: the keys of a card on a track.
format: 1
name: Night track
game: warfighter
table: [20, 6]
regions:
  - {id: mission, location: 1, entrance: 0, engage: 2, reinforce: never, activity: 3, outline: [[0, 0], [4, 0], [4, 6], [0, 6]]}
  - {id: yard, location: 2, entrance: 3, night_entrance: 2, obstacle: true, reinforce: always, activity: -1, outline: [[4, 0], [8, 0], [8, 6], [4, 6]]}
  - {id: space, location: 3, card: empty, outline: [[8, 0], [12, 0], [12, 6], [8, 6]]}
  - {id: vault, location: 4, card: objective, inactive: true, outline: [[12, 0], [16, 0], [16, 6], [12, 6]]}
  - {id: boat, location: 5, card: extraction, entrance: 1, outline: [[16, 0], [20, 0], [20, 6], [16, 6]]}
models:
  - {id: soldier, side: squad, at: [2, 2]}
  - {id: sentry, side: hostiles, at: [2, 4]}
  - {id: guard, side: hostiles, at: [14, 3]}
