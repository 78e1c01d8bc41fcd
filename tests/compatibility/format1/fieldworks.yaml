# A frozen file: the kinds that mark out a space, and the traits of fieldworks.
format: 1
name: Fieldworks
game: eternal-war
table: [48, 24]
terrain:
  - {id: lamp, kind: light, at: [4, 4], cylinder: {diameter: 8, height: 3}}
  - {id: cellar, kind: darkness, area: {outline: [[0, 0], [12, 0], [12, 12], [0, 12]], height: 6}}
  - {id: aura, kind: veil, at: [16, 4], cylinder: {diameter: 6, height: 3}}
  - {id: fog, kind: mist, at: [28, 6], cylinder: {diameter: 12, height: 3}}
  - {id: mark, kind: phosphorus, at: [38, 4], cylinder: {diameter: 4, height: 3}}
  - {id: counter, kind: mine, at: [44, 4], cylinder: {diameter: 6, height: 0.1}}
  - {id: ditch, traits: [trench], area: {outline: [[2, 16], [10, 16], [10, 18], [2, 18]], height: 1}}
  - {id: bags, traits: [sandbags], at: [16, 18], box: [4, 0.5, 0.8], area: {outline: [[-2, -2], [2, -2], [2, 0], [-2, 0]], height: 1}}
  - {id: pit, traits: [foxhole], at: [24, 18], area: {outline: [[-1, -1], [1, -1], [1, 1], [-1, 1]], height: 1}}
  - {id: coil, traits: [wire], at: [32, 18], box: [6, 2, 0.6]}
  - {id: teeth, traits: [dragons-teeth], at: [42, 18], box: [4, 4, 0.6]}
