format: 1
duration: 10
world: {engine: bullet}
models:
  snake:
    type: planar_snake
    controller: {type: @NAME@, amplitude: 0.7}
evolve:
  genes:
    models.snake.controller.amplitude: auto
    models.snake.controller.lag: auto
  fitness: {snake.advance: 1}
  optimizer: {type: ga, population: 32, generations: 10}
expect:
  snake.advance: {min: 3}
  evolve.best.fitness: {min: 4}
  evolve.lanes: {min: 1}
