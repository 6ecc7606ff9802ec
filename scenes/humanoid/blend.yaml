# A reach that is a blend of examples, whose targets are drawn as dots.
format: 1
duration: 0.5
models:
  ground: {type: plane}
  person: {type: humanoid}
plan:
  model: person
  goal: {point: [0.62, -0.35, 0.86], tolerance: 0.002}
  planner: {type: reach_blend}
expect:
  plan.solved: {min: 1}
