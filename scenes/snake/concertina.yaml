# Concertina motion in a channel too narrow to undulate in, with no friction that favours any way.
# A zigzag wedges one end of the body against the walls while the other end reaches or is drawn up.
format: 1
duration: 12
world: {engine: native}   # Bullet gets 17% less far, which is short of what it expects.
models:
  left: {type: box, size: [5, 0.04, 0.04], position: [1, 0.08, -0.005]}
  right: {type: box, size: [5, 0.04, 0.04], position: [1, -0.08, -0.005]}
  snake:
    type: planar_snake
    links: 13
    link_length: 0.1
    link_mass: 0.3
    radius: 0.025
    friction: {forward: 0.3, backward: 0.3, sideways: 0.3}
    controller:
      type: cpg
      frequency: 0.5
      lag: 0.5
      amplitude: [0.78, -0.78]
      offset: [0.78, -0.78]
expect:
  snake.advance: {min: 0.7}
