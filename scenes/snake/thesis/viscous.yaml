# The full model under the friction of the simplified one.
format: 1
include: [angles.yaml]
models:
  snake:
    friction: {law: viscous, forward: 0.5, backward: 0.5, sideways: 5}
expect:
  snake.distance: {max: 0.001}
  evolve.best.fitness: {min: 2}
