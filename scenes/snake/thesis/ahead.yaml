# A target ahead, with the thesis's fitness: its distance at the start over 1 + that at the end.
format: 1
include: [angles.yaml]
models:
  snake:
    waypoints: [[6, 0]]
evolve:
  fitness: 6 / (1 + snake.separation)
expect:
  snake.separation: {min: 5.999, max: 6.001}
  evolve.best.fitness: {min: 1.5}
