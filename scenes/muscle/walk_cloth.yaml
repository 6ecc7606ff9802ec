# The champion of evolve_cloth.yaml, with its body tuned by three more generations.
format: 1
include: [evolve_cloth.yaml]
evolve: null
models:
  biped:
    thigh: 0.24081
    shank: 0.2295
    hip_angle: 0.19006
    knee_angle: 0.45862
    hip_origin: 0.1564
    hip_lever: 0.01243
    knee_lever: 0.01214
    controller:
      frequency: 1.092
      attack: [0.3016, 0.274]
      pause: [0.2287, 0.2315]
      decay: [0.3071, 0.285]
      joint_phase: 0.4409
      leg_phase: 0.4785
expect:
  biped.travel: {min: 5.20, max: 6.36}
  lowest_foot: {min: -0.005}
  flight: {max: 0.1}
