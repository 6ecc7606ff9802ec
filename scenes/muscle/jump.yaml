# The champion of evolve_jump.yaml.
format: 1
include: [evolve_jump.yaml]
evolve: null
models:
  biped:
    thigh: 0.2248
    shank: 0.2421
    hip_angle: 0.1591
    knee_angle: 0.6031
    hip_origin: 0.1954
    hip_lever: 0.02235
    knee_lever: 0.0188
    controller:
      frequency: 2.622
      attack: [0.4449, 0.3374]
      pause: [0.328, 0.09094]
      decay: [0.4449, 0.15]
      joint_phase: 0.6535
      leg_phase: 0.4921
expect:
  biped.travel: {min: 20.33, max: 24.84}
  lowest_foot: {min: -0.005}
  flight: {min: 0.2}
