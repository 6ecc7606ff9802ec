# The champion of evolve_cloth.yaml, moved to the middle of the nearby gaits that do not stumble.
format: 1
include: [evolve_cloth.yaml]
evolve: null
models:
  biped:
    thigh: 0.241
    shank: 0.22974
    hip_angle: 0.20293
    knee_angle: 0.45115
    hip_origin: 0.15523
    hip_lever: 0.012408
    knee_lever: 0.012135
    controller:
      frequency: 1.0963
      attack: [0.30033, 0.27483]
      pause: [0.22993, 0.23557]
      decay: [0.3068, 0.28638]
      joint_phase: 0.44162
      leg_phase: 0.47737
expect:
  biped.travel: {min: 4.73, max: 5.78}
  lowest_foot: {min: -0.005}
  flight: {max: 0.1}
