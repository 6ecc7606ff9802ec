# The simplified model, whose links only shift sideways.
format: 1
include: [viscous.yaml]
models:
  snake: {dynamics: simplified}
expect:
  snake.distance: {max: 0.001}
  evolve.best.fitness: {min: 1}
