# `playback` moves a fixed platform along a path, and friction takes its load along.
format: 1
duration: 6
models:
  ground: {type: plane}
  platform:
    type: box
    size: [0.6, 0.6, 0.05]
    position: [0, 0, 0.1]
    controller:
      type: playback
      interpolation: smooth
      keyframes:   # time, x, y, z, turn
        - [0, 0, 0, 0.1, 0]
        - [2, 1, 0, 0.1, 0]
        - [4, 1, 0.5, 0.6, 1.5]
        - [5, 1, 0.5, 0.6, 1.5]
  load: {type: box, mass: 1, rest_on: platform, colour: [0.3, 0.5, 0.8]}
expect:
  load.x: {min: 0.99, max: 1.01}
  load.z: {min: 0.72, max: 0.73}
