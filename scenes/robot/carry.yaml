# Both hands carry a beam over a partition. The plan is made for the beam and the elbows' swivel,
# and analytical inverse kinematics keeps the hands on the beam.
format: 1
duration: 1
models:
  ground: {type: plane}
  arms:
    type: robot
    file: urdf/two_arms.urdf
    joints:
      {left_shoulder_pitch: 0.6, left_elbow_pitch: 1.7, left_wrist_pitch: 0.8416,
       right_shoulder_pitch: 0.6, right_elbow_pitch: 1.7, right_wrist_pitch: 0.8416,
       left_wrist_roll: 1.5708, right_wrist_roll: 1.5708, left_grip: 0.03, right_grip: 0.03}
    holds: [{link: left_tool, object: beam}, {link: right_tool, object: beam}]
  beam: {type: box, size: [0.06, 0.8, 0.06], position: [0.509, 0, 0.52], mass: 1.5, colour: [0.16, 0.42, 0.72]}
  table: {type: box, size: [0.6, 1.4, 0.36], position: [0.55, 0, 0.18], colour: [0.76, 0.6, 0.42]}
  partition: {type: box, size: [0.02, 0.3, 0.3], position: [0.59, 0, 0.51]}
plan:
  model: arms
  goal: {point: [0.68, 0.05, 0.56]}
  planner: {type: rrt_connect}
expect:
  plan.solved: {min: 1}
  plan.metrics.arms.contact_time: {max: 0}
  plan.metrics.arms.tracking_error: {max: 0.002}
  plan.metrics.arms.grip_error: {max: 0.001}
