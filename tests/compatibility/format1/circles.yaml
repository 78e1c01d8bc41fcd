format: 1
terrain:
  - {id: deck, box: [6, 6, 0.25], at: [18, 18, 2.75]}
models:
  - {id: scout, at: [18, 12], base: 1}
regions:
  - {id: below, kind: objective, circle: {diameter: 2}, at: [18, 18]}
  - {id: above, kind: objective, circle: {diameter: 2}, at: {xy: [18, 18], near: 3}}
