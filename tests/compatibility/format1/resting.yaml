# A frozen file: the mat, rests_on, stairs, ramps, bridges and trees.
format: 1
name: Things on things
game: warzone
table: [48, 36]
mat: mat.png
terrain:
  - {id: crate, box: [1, 1, 1], at: {xy: [11, 11], near: 5}, rests_on: house}
  - {id: house, building: {size: [5, 4]}, at: [10, 10], rests_on: knoll}
  - {id: knoll, hill: {size: [18, 16], height: 1.5, top: [12, 10]}, at: [10, 10]}
  - {id: steps, stairs: {path: [[24, 4], [28, 4]], width: 1.5, height: 2}}
  - {id: slope, ramp: {path: [[32, 2], [32, 8]], width: 3, height: 1.5}}
  - {id: span, bridge: {path: [[24, 14], [36, 14]], width: 4, height: 2.5, parapet: 0.5}}
  - {id: plain-span, bridge: {path: [[42, 2], [42, 20]]}}
  - {id: grove, trees: {size: [8, 6], height: 5, spacing: 3, seed: 7}, at: [10, 28]}
  - {id: spinney, trees: {outline: [[24, 24], [28, 24], [28, 28], [24, 28]]}}
models:
  - {id: lodger, at: [9, 10], facing: 0, rests_on: house}
  - {id: sentry, at: [30, 14], facing: 0, rests_on: span}
  - {id: troll, at: [30, 14], facing: 0}
