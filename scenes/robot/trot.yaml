# A robot from its URDF evolves a trot that holds on slippery ground and on ground that grips.
format: 1
duration: 4
variables: {pace: 2.5, swing: 0.2, flex: 0.25, lead: 1.57, front: 0.8, hind: 0.8, crouch: -1.6}
models:
  ground: {type: plane}
  dog:
    type: robot
    file: urdf/dog.urdf
    fixed: false
    rest_on: ground
    stiffness: 80
    damping: 2
    joints: {front_left_hip: 0.8, front_right_hip: 0.8, hind_left_hip: 0.8, hind_right_hip: 0.8,
             front_left_knee: -1.6, front_right_knee: -1.6, hind_left_knee: -1.6, hind_right_knee: -1.6}
    sensors:
      trunk: {type: orientation, link: trunk}
    controller:
      type: cpg   # roll, hip and knee: front left, front right, hind left, hind right
      frequency: =pace
      rise: 0.15
      amplitude: [0, =swing, =flex]
      offset: [0, =front, =crouch, 0, =front, =crouch, 0, =hind, =crouch, 0, =hind, =crouch]
      phase: [0, 0, =lead, 0, =pi, =lead+pi, 0, =pi, =lead+pi, 0, 0, =lead]
draw:
  models.ground.friction: {uniform: [0.5, 1]}
measures:
  speed: {of: dog.advance, derivative: true, reduce: mean, from: 1}
  tilt: {of: [dog.roll.trunk, dog.pitch.trunk], reduce: rms, cutoff: {min: -0.5, max: 0.5}}
evolve:
  genes:
    variables.pace: [2, 3.5]
    variables.swing: [0.1, 0.45]
    variables.flex: [0.1, 0.45]
    variables.lead: [0.5, 2.6]
    variables.front: [0.5, 1.1]
    variables.hind: [0.5, 1.1]
    variables.crouch: [-1.9, -1.2]
  fitness: dog.advance - 20 * tilt
  trials: 3
  combine: worst
  optimizer: {type: cma_es, population: 32, generations: 20}
  finalists: 6
expect:
  speed: {min: 0.5}
  evolve.best.metrics.speed: {min: 1}
  evolve.audit.trusted: {min: 1}
