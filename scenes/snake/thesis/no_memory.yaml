# The neurons keep nothing from tick to tick, as in the thesis's formula as printed.
format: 1
include: [angles.yaml]
models:
  snake:
    controller: {leak: 1}
expect:
  snake.distance: {max: 0.001}
  evolve.best.fitness: {min: 2}
