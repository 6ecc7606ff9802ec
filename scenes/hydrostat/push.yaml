# An arm that lies on the floor sweeps to the left, and shoves a box along.
format: 1
duration: 3
world: {engine: bullet}
models:
  floor: {type: plane, friction: 0.4}
  arm:
    type: hydrostat
    dimensions: 3
    taper: 0.7
    position: [0, 0, 0.046]
    controller:
      type: playback
      actuators: [left.*, right.*]
      interpolation: smooth
      keyframes:
        - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [2, 0.6, 0.5, 0.4, 0.3, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2,
           -0.6, -0.5, -0.4, -0.3, -0.2, -0.2, -0.2, -0.2, -0.2, -0.2, -0.2]
  box: {type: box, size: [0.16, 0.16, 0.12], mass: 1, position: [0.65, 0.2, 0.06]}
expect:
  box.distance: {min: 0.22, max: 0.28}
  box.z: {min: 0.059, max: 0.061}
  arm.penetration: {max: 0.003}
  arm.volume_error: {max: 0.03}
