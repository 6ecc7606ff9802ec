format: 1
duration: 1
models: {snake: {type: planar_snake, links: 4, controller: {type: serpenoid}}}
evolve:
  genes: {models.snake.controller.amplitude: [0.1, 1], models.snake.controller.lag: [0.3, 2]}
  fitness: {snake.advance: 1}
  optimizer: {type: cma_es, population: 16, generations: 3}
  finalists: 2
seed: 1
