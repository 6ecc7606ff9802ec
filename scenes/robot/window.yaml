# A free body, in all six degrees of freedom, threads a window that it cannot pass straight through.
format: 1
duration: 1
models:
  ground: {type: plane}
  hook:
    type: robot
    file: urdf/hook.urdf
    position: [0, 0, 0.8]
    joints: {hook_x: -0.7}
  sill: {type: box, size: [0.04, 2.6, 0.62], position: [0, 0, 0.31], colour: &wall [0.75, 0.7, 0.62]}
  lintel: {type: box, size: [0.04, 2.6, 1.1], position: [0, 0, 1.53], colour: *wall}
  left: {type: box, size: [0.04, 1.12, 0.36], position: [0, 0.74, 0.8], colour: *wall}
  right: {type: box, size: [0.04, 1.12, 0.36], position: [0, -0.74, 0.8], colour: *wall}
plan:
  model: hook
  goal: {joints: {hook_x: 0.7}}
  planner: {type: rrt_connect}
expect:
  plan.solved: {min: 1}
  plan.metrics.hook.contact_time: {max: 0}
  plan.metrics.hook.tracking_error: {max: 0.002}
