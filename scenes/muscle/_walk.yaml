# The run of Glette and Hovin: body and gait evolve together for 11.7 s of walking.
format: 1
duration: 11.7
world: {engine: bullet}
models:
  ground: {type: plane}
  biped:
    type: muscle_biped
    controller: {type: pulse, joint_phase: 0.5}
measures:
  # The paper's cut-offs: backwards, still, too fast, too high or too low.
  progress: {of: biped.travel, cutoff: {min: -0.15}}
  under_way: {of: biped.travel, from: 3, cutoff: {min: 0.05}}
  top_speed: {of: biped.pace, reduce: max, from: 1, cutoff: {max: 1}}
  height: {of: biped.height, reduce: mean, cutoff: {min: 0.75, max: 1.15}}
  # What it proposes: energy and smoothness.
  roughness: {of: biped.pace, derivative: true, abs: true, reduce: mean}
  flight: {of: biped.airborne, reduce: mean}
  lowest_foot: {of: biped.foot_z.*, reduce: min}
evolve:
  genes:
    models.biped.thigh: auto
    models.biped.shank: auto
    models.biped.hip_angle: auto
    models.biped.knee_angle: auto
    models.biped.hip_origin: auto
    models.biped.hip_lever: auto
    models.biped.knee_lever: auto
    models.biped.controller.frequency: [0.9, 1.1]
    models.biped.controller.attack: [0.15, 0.5]
    models.biped.controller.pause: [0, 0.35]
    models.biped.controller.decay: [0.15, 0.5]
    models.biped.controller.joint_phase: [0, 1]
    models.biped.controller.leg_phase: [0.47, 0.53]
  # A rollout that is cut off keeps a fifth of its score, which leaves the search a slope to climb.
  fitness: >-
    biped.travel * (time > 11.69 ? 1 : 0.2) / (1 + 0.002 * biped.work + 0.05 * roughness + 3 * flight)
  optimizer: {type: ga, population: 50, generations: 50, encoding: binary, bits: 7, mutation_by: bit}
