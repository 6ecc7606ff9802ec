# The tentacle starts between two posts. It has to draw back before it can reach round a third.
format: 1
include: [_clutter.yaml]
plan:
  model: arm
  goal: {point: [0.62, 0.8, 0], tolerance: 0.027}
  planner: {type: minima_filling}
expect:
  arm.tip_x: {min: 0.999, max: 1.001}
  plan.solved: {min: 1}
  plan.metrics.arm.volume_error: {max: 0.02}
