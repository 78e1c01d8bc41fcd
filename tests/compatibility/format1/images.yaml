# Each piece, and then its mirror image.
format: 1
terrain:
  - {id: wood, trees: {size: [8, 6]}, at: [8, 8]}
  - {id: wood-image, trees: {size: [8, 6], mirrored: true}, at: [28, 8]}
  - {id: moor, heightmap: {file: moor.asc, size: [8, 8], height: 2}, at: [8, 24]}
  - {id: moor-image, heightmap: {file: moor.asc, size: [8, 8], height: 2, transposed: true}, at: [28, 24]}
