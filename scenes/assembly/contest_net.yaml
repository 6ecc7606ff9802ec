# Twenty-two genes: the weights of a net that all joints share, with no wave built in.
format: 1
include: [_contest.yaml]
models:
  snake:
    controller: {type: recurrent_net}
evolve:
  genes:
    models.snake.controller.weights: auto
expect:
  snake.distance: {max: 0.001}
  evolve.best.fitness: {min: 1.5}   # most seeds give 8 to 10, and about one in ten sticks near 2
