format: 1
duration: 2
world: {engine: bullet}
models:
  ground: {type: plane}
  ball: {type: sphere, radius: 0.08, mass: 0.2, position: [0, 0.4, 0], rest_on: ground}
  paddle:
    type: @NAME@
    position: [0, 0, 0.1]
    controller: {type: constant, value: 2}
expect:
  paddle.spin: {min: 1.9, max: 2.1}
  ball.distance: {min: 0.5}
