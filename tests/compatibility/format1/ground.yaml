# A frozen file: the keys, traits and tags that say how things move.
format: 1
name: Ways of moving
game: warzone
table: [24, 24]
terrain:
  - {id: pane, box: [0.25, 6, 4], at: [8, 4], traits: [transparent]}
  - {id: curtain, kind: soft, box: [0.25, 6, 4], at: [8, 12], traits: {passable: true}}
models:
  - {id: tank, at: [18, 4], base: {rect: [4, 2]}, facing: 90, propulsion: tracked, ignores: [rough]}
  - {id: skimmer, at: [18, 12], facing: 0, propulsion: hover, ignores: [water, x-mud]}
  - {id: scout, at: [4, 4], facing: 0, ignores: woods, tags: [climber]}
  - {id: raven, at: [4, 20, 6], facing: 0, tags: [airborne, glider]}
