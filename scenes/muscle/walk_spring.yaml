# The champion of evolve_spring.yaml.
format: 1
include: [evolve_spring.yaml]
world: {engine: native}   # Bullet gets 18% less far, and agrees only at `refine: 4`.
evolve: null
models:
  biped:
    thigh: 0.1854
    shank: 0.25
    hip_angle: 0.3669
    knee_angle: 0.578
    hip_origin: 0.2024
    hip_lever: 0.02235
    knee_lever: 0.01469
    controller:
      frequency: 1.078
      attack: [0.3374, 0.2906]
      pause: [0.06614, 0.1461]
      decay: [0.2988, 0.398]
      joint_phase: 0.4016
      leg_phase: 0.4728
expect:
  biped.travel: {min: 4.69, max: 5.74}
  lowest_foot: {min: -0.005}
  flight: {max: 0.1}
