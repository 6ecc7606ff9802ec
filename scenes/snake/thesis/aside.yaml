# The same target, to the side.
format: 1
include: [ahead.yaml]
models:
  snake:
    waypoints: [[0, 6]]
expect:
  snake.separation: {min: 5.999, max: 6.001}
  evolve.best.fitness: {min: 0.8}   # seeds give 1.3 on average
