# Three genes: one wave for the whole body.
format: 1
include: [_contest.yaml]
models:
  snake:
    controller: {type: serpenoid}
evolve:
  genes:
    models.snake.controller.amplitude: [0, 1.2]
    models.snake.controller.frequency: [0.2, 2]
    models.snake.controller.lag: auto
expect:
  snake.distance: {min: 4}
  evolve.best.fitness: {min: 8}
