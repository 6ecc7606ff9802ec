format: 1
duration: 1
models:
  snake:
    type: planar_snake
    links: 4
    controller: {type: serpenoid, amplitude: 0.899647155032147, lag: 1.150443628649005}
evolve:
  genes: {models.snake.controller.amplitude: [0.1, 1], models.snake.controller.lag: [0.3, 2]}
  fitness: {snake.advance: 1}
  optimizer: {type: cma_es, population: 16, generations: 3}
  finalists: 2
expect: {snake.advance: {min: 0.1496, max: 0.1654}}
