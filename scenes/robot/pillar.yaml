# A single tree grows until the arm has found its way round a pillar.
format: 1
duration: 1
models:
  ground: {type: plane}
  arm:
    type: robot
    file: urdf/arm.urdf
    joints: {shoulder_yaw: -0.9, shoulder_pitch: 1, elbow_pitch: 0.9, wrist_pitch: 0.6}
  pillar: {type: cylinder, radius: 0.07, length: 1.4, position: [0.5, 0, 0.7]}
plan:
  model: arm
  goal: {joints: {shoulder_yaw: 0.9}}
  planner: {type: rrt}
expect:
  plan.solved: {min: 1}
  plan.metrics.arm.contact_time: {max: 0}
  plan.metrics.arm.tracking_error: {max: 0.002}
