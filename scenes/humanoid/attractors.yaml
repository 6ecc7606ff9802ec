# The hand goes to and fro between two shelves. From the third reach on, earlier ones lead the way.
format: 1
include: [_bookcase.yaml]
models:
  person: {position: [0.12, 0, 0]}
  jar: {type: cylinder, radius: 0.04, length: 0.2, position: [0.58, 0.08, 0.95], colour: [0.35, 0.55, 0.4]}
  carton: {type: box, size: [0.14, 0.1, 0.2], position: [0.6, -0.42, 0.95], colour: [0.75, 0.35, 0.3]}
  vase: {type: cylinder, radius: 0.04, length: 0.24, position: [0.58, -0.4, 1.37], colour: [0.35, 0.45, 0.7]}
  tin: {type: box, size: [0.1, 0.1, 0.16], position: [0.58, 0.12, 1.33]}
plan:
  model: person
  goals:
    - {point: [0.68, -0.17, 1.02], hold: 0.1}
    - {point: [0.68, -0.14, 1.42], hold: 0.1}
    - {point: [0.66, -0.2, 1], hold: 0.1}
    - {point: [0.7, -0.18, 1.4], hold: 0.1}
  planner: {type: attractor_guided}
expect:
  plan.solved: {min: 1}
