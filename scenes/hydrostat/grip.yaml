# An arm wraps a can, lifts it, and holds it for 30 s by friction alone.
format: 1
duration: 35
models:
  floor: {type: plane}
  wrist:
    type: sphere
    radius: 0.03
    position: [-0.04, 0, 0.12]
    controller: {type: playback, interpolation: smooth, keyframes: [[3, -0.04, 0, 0.12, 0], [5, -0.04, 0, 0.42, 0]]}
  can: {type: cylinder, radius: 0.07, length: 0.24, mass: 0.2, position: [0.11, 0.1, 0.12], friction: 1, colour: [0.2, 0.4, 0.8]}
  arm:
    type: hydrostat
    dimensions: 3
    segments: 16
    length: 0.6
    width: 0.05
    taper: 0.6
    friction: 1
    water: 1000
    touch: true
    rides_on: wrist
    position: [0, 0, 0.12]
    controllers:
      left:
        type: playback
        actuators: left.*
        interpolation: smooth
        keyframes:
          - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
          - [1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
          - [2.5, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
      right:
        type: playback
        actuators: right.*
        interpolation: smooth
        keyframes:
          - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
          - [1, 0, 0, 0, -1, -1, -1, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
          - [2.5, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]
measures:
  lowest: {of: can.z, reduce: min, from: 6}
  squeeze: {of: arm.touch.*, reduce: max, from: 6}
expect:
  lowest: {min: 0.35}
  squeeze: {min: 0.5}
