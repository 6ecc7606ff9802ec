# A whole-body reach: the knees bend and the spine bows, for the hand to get over a rail.
format: 1
include: [_bookcase.yaml]
models:
  rail: {type: box, size: [0.02, 1.1, 0.13], position: [0.51, 0, 0.515], colour: [0.76, 0.6, 0.42]}
  jar: {type: cylinder, radius: 0.05, length: 0.2, position: [0.6, 0.08, 0.55], colour: [0.35, 0.55, 0.4]}
  carton: {type: box, size: [0.16, 0.14, 0.22], position: [0.62, -0.36, 0.56], colour: [0.75, 0.35, 0.3]}
plan:
  model: person
  goal: {point: [0.64, -0.12, 0.54]}
  planner: {type: rrt_connect, clearance: 0.015, shortcuts: 200}
expect:
  plan.solved: {min: 1}
  plan.metrics.person.z: {max: 0.85}
