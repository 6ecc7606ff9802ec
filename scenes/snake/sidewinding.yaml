# Sidewinding, on ground whose friction is the same in every direction. A vertical wave runs a
# quarter turn behind the horizontal one, so the body is lifted and set down beside itself.
format: 1
duration: 10
world: {engine: bullet}
variables: {frequency: 0.6, lag: 0.55}
models:
  ground: {type: plane, colour: [0.86, 0.78, 0.6]}
  snake:
    type: snake
    links: 14
    link_length: 0.08
    link_mass: 0.25
    pitch: driven
    friction: {forward: 0.6, backward: 0.6, sideways: 0.6}
    colour: [0.7, 0.5, 0.25]
    rest_on: ground
    controllers:
      across: {type: cpg, actuators: [target.*], amplitude: 0.5, frequency: =frequency, lag: =lag}
      up: {type: cpg, actuators: [lift.*], amplitude: 0.08, frequency: =frequency, lag: =lag, phase: 1.571}
expect:
  snake.y: {max: -2.5}   # sideways, with its head still toward +x
