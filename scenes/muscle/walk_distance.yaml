# The champion of evolve_distance.yaml.
format: 1
include: [evolve_distance.yaml]
evolve: null
models:
  biped:
    thigh: 0.2106
    shank: 0.1783
    hip_angle: 0.3543
    knee_angle: 0.6472
    hip_origin: 0.1847
    hip_lever: 0.01498
    knee_lever: 0.01809
    controller:
      frequency: 0.985
      attack: [0.2988, 0.2988]
      pause: [0.1791, 0.2012]
      decay: [0.2988, 0.2988]
      joint_phase: 0.2677
      leg_phase: 0.5021
expect:
  biped.travel: {min: 5.02, max: 6.13}
  lowest_foot: {min: -0.005}
  flight: {max: 0.1}
