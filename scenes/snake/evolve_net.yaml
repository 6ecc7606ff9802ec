# A neural net learns to move the snake, with no clock and no wave built in.
format: 1
duration: 10
world: {engine: bullet}
models:
  snake:
    type: planar_snake
    controller: {type: recurrent_net}
evolve:
  genes:
    models.snake.controller.weights: auto
  fitness: {snake.distance: 1}
  optimizer: {type: ga, population: 200, generations: 500}
expect:
  snake.distance: {max: 0.001}       # all weights are 0 until it has been evolved
  evolve.best.fitness: {min: 6.72}   # 0.6 body lengths a second
  evolve.lanes: {min: 1}
