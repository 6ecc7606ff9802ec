# The reference wave under viscous friction, as in a thick fluid.
format: 1
include: [wave.yaml]
models:
  snake:
    friction: {law: viscous, forward: 0.5, backward: 0.5, sideways: 5}
expect:
  snake.distance: {min: 2.35, max: 2.5}
