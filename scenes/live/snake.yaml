# A snake chases a target, by bending a wave that knows only straight ahead. Drag the target.
format: 1
duration: 20
models:
  ground: {type: plane}
  target:
    type: sphere
    radius: 0.05
    position: [1.5, 1.5, 0.05]
    solid: false
    controller: {type: playback, interpolation: smooth, keyframes: [[8, 1.5, 1.5, 0.05, 0], [12, -0.5, 2.5, 0.05, 0]]}
  snake:
    type: planar_snake
    controllers:
      wave: {type: serpenoid}
      mpc:
        type: mpc
        add: true
        rate: 10
        horizon: 2
        rollouts: 32
        scale: 0.5
        terms:
          near: {formula: sqrt((x - target.x)^2 + (y - target.y)^2), weight: 1, final: 2}
measures:
  first: {formula: sqrt((snake.x - target.x)^2 + (snake.y - target.y)^2), reduce: min, to: 8}
  second: {formula: sqrt((snake.x - target.x)^2 + (snake.y - target.y)^2), reduce: min, from: 12}
expect:
  first: {max: 0.2}
  second: {max: 0.2}
