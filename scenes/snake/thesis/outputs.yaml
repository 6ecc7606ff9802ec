# The nets see their own last outputs, and not the joints' angles.
format: 1
include: [angles.yaml]
models:
  snake:
    controller: {inputs: [outputs]}
expect:
  snake.distance: {max: 0.001}
  evolve.best.fitness: {min: 2}
