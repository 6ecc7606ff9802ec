# A bookcase, whose boards have their tops at 0.45, 0.85, 1.25 and 1.65 m.
format: 1
duration: 0.5
models:
  ground: {type: plane}
  board_0: &board {type: box, size: [0.32, 1.1, 0.03], position: [0.66, 0, 0.435], colour: [0.76, 0.6, 0.42]}
  board_1: {<<: *board, position: [0.66, 0, 0.835]}
  board_2: {<<: *board, position: [0.66, 0, 1.235]}
  board_3: {<<: *board, position: [0.66, 0, 1.635]}
  left_side: &side {<<: *board, size: [0.32, 0.03, 1.65], position: [0.66, 0.565, 0.825]}
  right_side: {<<: *side, position: [0.66, -0.565, 0.825]}
  person: {type: humanoid, position: [-0.05, 0, 0]}
