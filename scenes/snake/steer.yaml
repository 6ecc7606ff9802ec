# A net learns to go to a target that lies anywhere round it. Each candidate meets the same twelve.
format: 1
duration: 12
world: {engine: bullet}
variables: {way: 0.8, far: 3}
draw:
  variables.way: {uniform: [-3.1416, 3.1416]}
  variables.far: {uniform: [2, 4]}
models:
  snake:
    type: planar_snake
    waypoints: [[=far * cos(way), =far * sin(way)]]
    controller: {type: recurrent_net, inputs: [neighbours, bearing], scale: 0.6}
measures:
  lateness: {of: snake.remaining, reduce: mean}
evolve:
  genes:
    models.snake.controller.weights: auto
  fitness: snake.reached - lateness
  trials: 12
  optimizer: {type: cma_es, population: 48, generations: 200}
  finalists: 4
expect:
  snake.reached: {max: 0}       # all weights are 0 until it has been evolved
  evolve.best.fitness: {min: 0.2}
