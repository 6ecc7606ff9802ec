# The champion of evolve_cloth.yaml.
format: 1
include: [evolve_cloth.yaml]
evolve: null
models:
  biped:
    thigh: 0.18701
    shank: 0.24213
    hip_angle: 0.36693
    knee_angle: 0.52126
    hip_origin: 0.20677
    hip_lever: 0.013559
    knee_lever: 0.014693
    controller:
      frequency: 1.0165
      attack: [0.35394, 0.27402]
      pause: [0.044094, 0.066142]
      decay: [0.30709, 0.30709]
      joint_phase: 0.48819
      leg_phase: 0.47661
expect:
  biped.travel: {min: 2.5, max: 3.3}
  lowest_foot: {min: -0.005}
  flight: {max: 0.1}
