# One roadmap serves three goals in turn.
format: 1
include: [_clutter.yaml]
plan:
  model: arm
  goals:
    - {point: [0.95, 0.45, 0], tolerance: 0.027}
    - {point: [0.9, -0.5, 0], tolerance: 0.027}
    - {point: [1.1, 0.05, 0], tolerance: 0.027}
  planner: {type: forward_prm, nodes: 200}
expect:
  arm.tip_x: {min: 0.999, max: 1.001}
  plan.solved: {min: 1}
