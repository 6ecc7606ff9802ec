# Fifteen genes: an amplitude and a phase for each joint, and their frequency.
format: 1
include: [_contest.yaml]
models:
  snake:
    controller:
      type: cpg
      frequency: 0.5
      amplitude: [0.52, 0.52, 0.52, 0.52, 0.52, 0.52, 0.52]
      lag: 0.785
evolve:
  genes:
    models.snake.controller.amplitude: [0, 1.2]
    models.snake.controller.frequency: [0.2, 2]
    models.snake.controller.phase: auto
expect:
  snake.distance: {min: 4}
  evolve.best.fitness: {min: 8}
