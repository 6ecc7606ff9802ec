# The champion of evolve_cloth.yaml, evolved on with drawn friction and mass.
format: 1
include: [evolve_cloth.yaml]
evolve: null
models:
  biped:
    thigh: 0.20952
    shank: 0.23032
    hip_angle: 0.58466
    knee_angle: 0.9108
    hip_origin: 0.18896
    hip_lever: 0.013982
    knee_lever: 0.02287
    controller:
      frequency: 1.0407
      attack: [0.28346, 0.19559]
      pause: [0.016963, 0.18188]
      decay: [0.2814, 0.45717]
      joint_phase: 0.40582
      leg_phase: 0.49143
expect:
  biped.travel: {min: 2.95, max: 3.6}
  lowest_foot: {min: -0.005}
  flight: {max: 0.1}
