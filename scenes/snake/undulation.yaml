# Lateral undulation in three dimensions: the reference wave on real contacts.
format: 1
duration: 10
world: {engine: bullet}
models:
  ground: {type: plane}
  snake:
    type: snake
    rest_on: ground
    controller: {type: serpenoid, amplitude: 0.52, frequency: 0.5, lag: 0.785}
expect:
  snake.advance: {min: 4.2, max: 4.55}
