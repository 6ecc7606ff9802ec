# Statically balanced steps: over a pipe on the floor, and up a flight of stairs.
format: 1
duration: 0.5
models:
  ground: {type: plane}
  person: {type: humanoid, position: [-1.3, 0, 0]}
  pipe: {type: cylinder, radius: 0.025, length: 3, position: [-0.6, 0, 0.025], orientation: [1, 0, 0, 1], colour: [0.75, 0.35, 0.3]}
  step_1: {type: box, size: [1.5, 1.1, 0.14], position: [0.75, 0, 0.07]}
  step_2: {type: box, size: [1.18, 1.1, 0.14], position: [0.91, 0, 0.21]}
  step_3: {type: box, size: [0.86, 1.1, 0.14], position: [1.07, 0, 0.35]}
plan:
  model: person
  goal: {link: feet, point: [1.05, 0, 0.42]}
  planner: {type: primitive_sequence}
expect:
  plan.solved: {min: 1}
