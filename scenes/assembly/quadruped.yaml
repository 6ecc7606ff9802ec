# Legs and gait evolve together. Each variable is one gene, however many links it shapes.
format: 1
duration: 5
variables: {thigh: 0.12, shank: 0.12, pace: 2.4, swing: 0.12, flex: 0.2, lead: 1.3, hind: 3.14}
models:
  ground: {type: plane}
  dog:
    type: assembly
    rest_on: ground
    colour: [0.35, 0.5, 0.75]
    servo: {stiffness: 30, damping: 0.6, max_torque: 6, max_speed: 10}
    links:
      trunk:
        {size: [0.44, 0.16, 0.08], mass: 3,
         parts: [{size: [0.1, 0.09, 0.07], position: [0.25, 0, 0.05]}]}
      thigh:
        {type: capsule, radius: 0.02, from: [0.17, 0.1, 0], to: [0.17, 0.1, =-thigh], mass: =1.5*thigh,
         repeat: &legs {count: 2, offset: [-0.34, 0, 0]}, mirror: true}
      shank:
        {type: capsule, radius: 0.016, from: [0.17, 0.1, =-thigh], to: [0.17, 0.1, =-thigh-shank],
         mass: =shank, colour: [0.2, 0.22, 0.28], repeat: *legs, mirror: true}
    joints:
      hip: {parent: trunk, child: thigh, axis: [0, -1, 0], angle: -0.5, limits: [-1.5, 1]}
      knee: {parent: thigh, child: shank, axis: [0, -1, 0], angle: 1, limits: [0, 2.2]}
    sensors:
      trunk: {type: orientation, link: trunk}
    controller:
      type: cpg   # hips, then knees: front left, front right, hind left, hind right
      frequency: =pace
      offset: [-0.5, -0.5, -0.5, -0.5, 1, 1, 1, 1]
      amplitude: [=swing, =swing, =swing, =swing, =flex, =flex, =flex, =flex]
      phase: [0, =pi, =hind, =hind+pi, =lead, =lead+pi, =lead+hind, =lead+hind+pi]
      rise: 0.1
measures:
  tilt: {of: [dog.roll.trunk, dog.pitch.trunk], reduce: rms, cutoff: {min: -0.6, max: 0.6}}
evolve:
  genes:
    variables.thigh: [0.06, 0.2]
    variables.shank: [0.06, 0.2]
    variables.pace: [0.8, 2.5]
    variables.swing: [0, 0.6]
    variables.flex: [0, 0.6]
    variables.lead: [-3.14, 3.14]
    variables.hind: [0, 6.28]
  fitness: dog.advance - 5 * tilt - 0.005 * dog.work
  optimizer: {population: 40, generations: 25}
expect:
  dog.advance: {min: 1.7, max: 2}
  evolve.best.fitness: {min: 3}
