# An arm takes a can from the table and stands it in a shelf. Only the friction of its fingers holds it.
format: 1
duration: 1
models:
  ground: {type: plane}
  arm:
    type: robot
    file: urdf/arm.urdf
    joints: {shoulder_pitch: 0.3, elbow_pitch: 1.2}
  table: {type: box, size: [0.4, 0.5, 0.2], position: [0.6, -0.3, 0.1]}
  board: {type: box, size: [0.6, 0.3, 0.02], position: [0.1, 0.7, 0.39]}
  top: {type: box, size: [0.6, 0.3, 0.02], position: [0.1, 0.7, 0.7]}
  back: {type: box, size: [0.6, 0.02, 0.71], position: [0.1, 0.86, 0.355]}
  can: {type: cylinder, radius: 0.028, length: 0.12, mass: 0.3, position: [0.6, -0.3, 0.26], colour: [0.8, 0.2, 0.2]}
plan:
  model: arm
  planner: {type: rrt_connect}
  goals:
    - {pick: can}
    - {place: can, point: [0.1, 0.7, 0.46]}
expect:
  plan.solved: {min: 1}
