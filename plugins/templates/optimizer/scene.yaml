format: 1
duration: 10
world: {engine: bullet}
models:
  snake:
    type: planar_snake
    controller: {type: serpenoid}
evolve:
  genes:
    models.snake.controller.amplitude: auto
    models.snake.controller.frequency: auto
    models.snake.controller.lag: auto
  fitness: {snake.advance: 1}
  optimizer: {type: @NAME@, population: 32, generations: 20}
expect:
  snake.advance: {min: 4}
  evolve.best.fitness: {min: 7}
