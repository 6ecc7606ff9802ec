# The salamander in water: it folds its legs back, and a wave travels from its head to its tail.
format: 1
include: [salamander.yaml]
models:
  ground: {position: [0, 0, -0.5]}
  lake: {type: water}
  salamander:
    rest_on: null
    controllers:
      body: {frequency: 1.5, lag: 0.75, amplitude: [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45]}
      legs: {amplitude: 0, offset: [-1.3, -1.3, -1.3, -1.3, 0.5, 0.5, 0.5, 0.5]}
expect:
  salamander.advance: {min: 2, max: 2.4}
  salamander.z: {min: -0.1, always: true}
