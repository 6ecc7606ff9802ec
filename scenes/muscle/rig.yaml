# A test rig: a carriage lets a cloth muscle shorten slowly, at one pressure and then at another.
format: 1
duration: 8
world: {engine: bullet, gravity: [0, 0, 0]}
models:
  post: {type: box, size: [0.02, 0.1, 0.1], position: [-0.01, 0, 0]}
  carriage:
    type: box
    size: [0.02, 0.1, 0.1]
    position: [0.21, 0, 0]
    controller:
      type: playback
      actuators: [target.x]
      keyframes: [[0.5, 0.21], [3.5, 0.198], [4.5, 0.198], [7.5, 0.21]]
  sample:
    type: muscle
    muscle: {type: cloth}
    from: post
    from_point: [0.01, 0, 0]
    to: carriage
    to_point: [-0.01, 0, 0]
    controller: {type: playback, keyframes: [[3.6, 0], [4.2, 1]]}
expect:
  sample.length: {min: 0.1999, max: 0.2001}
  sample.tension: {min: 100}
