# On ground whose friction is the same in every direction, a wave goes nowhere much. Among pegs it
# has something to push against.
format: 1
duration: 10
world: {engine: bullet}
models:
  pegs: {type: pegs, columns: 16, rows: 10, spacing: 0.3, radius: 0.03, position: [1.5, 0, 0]}
  snake:
    type: planar_snake
    links: 12
    link_length: 0.1
    link_mass: 0.3
    stiffness: 18
    damping: 0.2
    friction: {forward: 0.1, backward: 0.1, sideways: 0.1}
    controller: {type: serpenoid, amplitude: 0.535, frequency: 0.5, lag: 0.574}
expect:
  snake.advance: {min: 3.2}
