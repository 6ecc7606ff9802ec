# Two arms are planned together, in 14 dimensions: they are crossed, and swap which one is on top.
format: 1
duration: 1
models:
  ground: {type: plane}
  arms:
    type: robot
    file: urdf/two_arms.urdf
    joints:
      {left_shoulder_yaw: -0.7, left_shoulder_pitch: 0.9, left_elbow_pitch: 0.6,
       right_shoulder_yaw: 0.7, right_shoulder_pitch: 1.7, right_elbow_pitch: -0.1}
  table: {type: box, size: [0.6, 1.4, 0.36], position: [0.65, 0, 0.18], colour: [0.76, 0.6, 0.42]}
plan:
  model: arms
  goal:
    joints:
      {left_shoulder_pitch: 1.7, left_elbow_pitch: -0.1,
       right_shoulder_pitch: 0.9, right_elbow_pitch: 0.6}
  planner: {type: rrt_connect}
expect:
  plan.solved: {min: 1}
  plan.metrics.arms.contact_time: {max: 0}
  plan.metrics.arms.tracking_error: {max: 0.002}
