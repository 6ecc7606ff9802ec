# A random genome of evolve_cloth.yaml for each seed, run to the end however badly it does.
format: 1
duration: 11.7
world: {engine: bullet}
models:
  ground: {type: plane}
  biped: {type: muscle_biped, muscle: {type: cloth}, controller: {type: pulse}}
measures:
  most_tension: {of: biped.load.*, abs: true, reduce: max}
  lowest_foot: {of: biped.foot_z.*, reduce: min}
draw:
  models.biped.thigh: {uniform: [0.15, 0.25]}
  models.biped.shank: {uniform: [0.15, 0.25]}
  models.biped.hip_angle: {uniform: [-0.2, 0.6]}
  models.biped.knee_angle: {uniform: [0.2, 1]}
  models.biped.hip_origin: {uniform: [0.14, 0.22]}
  models.biped.hip_lever: {uniform: [0.012, 0.03]}
  models.biped.knee_lever: {uniform: [0.012, 0.03]}
  models.biped.controller.frequency: {uniform: [0.9, 1.1]}
  models.biped.controller.attack: {uniform: [[0.15, 0.15], [0.5, 0.5]]}
  models.biped.controller.pause: {uniform: [[0, 0], [0.35, 0.35]]}
  models.biped.controller.decay: {uniform: [[0.15, 0.15], [0.5, 0.5]]}
  models.biped.controller.joint_phase: {uniform: [0, 1]}
  models.biped.controller.leg_phase: {uniform: [0.47, 0.53]}
