# Frozen: format 1's keys for passengers and objectives.
format: 1
game: warsurge
table: [36, 36]
models:
  - {id: rifleman, side: red, unit: rifles, aboard: carrier, tags: [immobile]}
  - {id: carrier, side: red, at: [10, 10], base: {rect: [6, 3]}, tags: [vehicle, fire-points]}
  - {id: raider, side: blue, unit: raiders, at: [24, 10]}
regions:
  - {id: marker, kind: objective, outline: [[17, 17], [19, 17], [19, 19], [17, 19]]}
