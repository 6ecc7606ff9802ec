# With a higher speed limit, and no cost on roughness or flight, the best gait leaves the ground.
format: 1
include: [evolve_spring.yaml]
measures:
  top_speed: {cutoff: {max: 3}}
  height: {cutoff: {min: 0.6, max: 1.5}}
evolve:
  genes:
    models.biped.controller.frequency: [1, 3]
    models.biped.controller.leg_phase: [0, 0.5]
  fitness: 'biped.travel * (time > 11.69 ? 1 : 0.2)'
  optimizer: {population: 30, generations: 15}
expect:
  evolve.best.metrics.flight: {min: 0.2}
