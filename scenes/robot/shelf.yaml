# The arm takes a book from the lower shelf and stands it on the upper one, between other things.
format: 1
duration: 1
models:
  ground: {type: plane}
  arm:
    type: robot
    file: urdf/arm.urdf
    joints: {shoulder_pitch: 0.668, elbow_pitch: 1.636, wrist_pitch: -0.7332, grip: 0.02}
    holds: [{object: book}]
  book:
    {type: box, size: [0.12, 0.04, 0.16], position: [0.76, 0, 0.401], mass: 0.4,
     colour: [0.16, 0.42, 0.72]}
  lower: {type: box, size: [0.3, 0.9, 0.02], position: [0.79, 0, 0.31], colour: &oak [0.76, 0.6, 0.42]}
  upper: {type: box, size: [0.3, 0.9, 0.02], position: [0.79, 0, 0.63], colour: *oak}
  top: {type: box, size: [0.3, 0.9, 0.02], position: [0.79, 0, 0.95], colour: *oak}
  left: {type: box, size: [0.3, 0.02, 0.96], position: [0.79, 0.46, 0.48], colour: *oak}
  right: {type: box, size: [0.3, 0.02, 0.96], position: [0.79, -0.46, 0.48], colour: *oak}
  jar: {type: cylinder, radius: 0.045, length: 0.16, position: [0.7, 0.15, 0.4]}
  carton: {type: box, size: [0.16, 0.14, 0.2], position: [0.75, -0.17, 0.42]}
  vase: {type: cylinder, radius: 0.04, length: 0.24, position: [0.7, 0.05, 0.76]}
  folder: {type: box, size: [0.2, 0.06, 0.25], position: [0.77, 0.36, 0.765]}
plan:
  model: arm
  goal: {link: book, point: [0.76, 0.2, 0.721], orientation: [0, 0, 0, 1]}
  planner: {type: rrt_connect}
expect:
  plan.solved: {min: 1}
  plan.metrics.arm.contact_time: {max: 0}
  plan.metrics.arm.tracking_error: {max: 0.002}
