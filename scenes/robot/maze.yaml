# The piano mover's problem: an L-shaped slab has to turn its way through doors narrower than itself.
format: 1
duration: 1
models:
  ground: {type: plane}
  slab:
    type: robot
    file: urdf/polygon.urdf
    position: [0, 0, 0.06]
    joints: {slab_x: -1.4, slab_y: -1.5}
  south: {type: box, size: [4.1, 0.1, 0.2], position: [0, -2, 0.1]}
  north: {type: box, size: [4.1, 0.1, 0.2], position: [0, 2, 0.1]}
  west: {type: box, size: [0.1, 3.9, 0.2], position: [-2, 0, 0.1]}
  east: {type: box, size: [0.1, 3.9, 0.2], position: [2, 0, 0.1]}
  first_wall: {type: box, size: [2.95, 0.06, 0.2], position: [-0.475, -0.7, 0.1]}
  first_jamb: {type: box, size: [0.6, 0.06, 0.2], position: [1.65, -0.7, 0.1]}
  second_wall: {type: box, size: [2.95, 0.06, 0.2], position: [0.475, 0.7, 0.1]}
  second_jamb: {type: box, size: [0.6, 0.06, 0.2], position: [-1.65, 0.7, 0.1]}
  pillar: {type: cylinder, radius: 0.2, length: 0.2, position: [0, 0, 0.1]}
  spur: {type: box, size: [0.06, 0.7, 0.2], position: [-0.2, -1.6, 0.1]}
plan:
  model: slab
  goal: {joints: {slab_x: 1.4, slab_y: 1.5, slab_yaw: 3.14}}
  planner: {type: prm}
expect:
  plan.solved: {min: 1}
  plan.metrics.slab.contact_time: {max: 0}
  plan.metrics.slab.tracking_error: {max: 0.002}
