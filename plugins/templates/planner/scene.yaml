format: 1
duration: 1
world: {engine: bullet}
models:
  arm: {type: hydrostat}
plan:
  model: arm
  goal: {point: [0.8, 0.4, 0], tolerance: 0.03}
  planner: {type: @NAME@}
expect:
  arm.tip_x: {min: 0.99, max: 1.01}
  plan.solved: {min: 1}
