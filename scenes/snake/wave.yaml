# The reference wave: lateral undulation on ground that resists sideways sliding five times as much.
format: 1
duration: 10
world: {engine: bullet}
models:
  snake:
    type: planar_snake
    links: 8
    friction: {law: coulomb, forward: 0.1, backward: 0.1, sideways: 0.5}
    controller: {type: serpenoid, amplitude: 0.52, frequency: 0.5, lag: 0.785}
expect:
  snake.distance: {min: 4.2, max: 4.5}
reference: {file: wave.reference.csv, tolerance: 0.01, rate: 2}
