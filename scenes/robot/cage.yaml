# The arm reaches between the bars of a cage to a point inside. Inverse kinematics finds postures
# for that point, and a lazy roadmap the way to one of them.
format: 1
duration: 1
models:
  ground: {type: plane}
  arm:
    type: robot
    file: urdf/arm.urdf
    joints: {shoulder_yaw: -1.6, shoulder_pitch: 0.5, elbow_pitch: 1.5, wrist_pitch: 0.8}
  floor: {type: box, size: [0.56, 0.8, 0.25], position: [0.75, 0, 0.125]}
  roof: {type: box, size: [0.56, 0.8, 0.02], position: [0.75, 0, 0.81]}
  bar_1: &bar {type: cylinder, radius: 0.008, length: 0.55, position: [0.49, -0.38, 0.525]}
  bar_2: {<<: *bar, position: [0.49, -0.19, 0.525]}
  bar_3: {<<: *bar, position: [0.49, 0, 0.525]}
  bar_4: {<<: *bar, position: [0.49, 0.19, 0.525]}
  bar_5: {<<: *bar, position: [0.49, 0.38, 0.525]}
  bar_6: {<<: *bar, position: [0.66, 0.38, 0.525]}
  bar_7: {<<: *bar, position: [0.83, 0.38, 0.525]}
  bar_8: {<<: *bar, position: [1.01, 0.38, 0.525]}
  bar_9: {<<: *bar, position: [0.66, -0.38, 0.525]}
  bar_10: {<<: *bar, position: [0.83, -0.38, 0.525]}
  bar_11: {<<: *bar, position: [1.01, -0.38, 0.525]}
plan:
  model: arm
  goal: {point: [0.85, 0.1, 0.36]}
  planner: {type: lazy_prm}
expect:
  plan.solved: {min: 1}
  plan.metrics.arm.contact_time: {max: 0}
  plan.metrics.arm.tracking_error: {max: 0.002}
