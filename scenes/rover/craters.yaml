# A traverse between craters and rocks, under the gravity of Mars.
format: 1
duration: 1
world: {engine: bullet, gravity: [0, 0, -3.71]}
models:
  ground:
    type: terrain
    size: [36, 24]
    hills: {height: 0.8, wavelength: 12}
    craters: {count: 14, radius: [1.2, 3], height: 0.4, at: [[0, 0, 4]]}
    rocks: {count: 250, radius: [0.2, 0.6], height: 0.6}
    clear: [[-14, -3, 1], [14, 3, 1]]
    colour: [0.78, 0.52, 0.36]
    seed: 5
  rover: {type: rover, position: [-14, -3, 0], rest_on: ground}
plan:
  model: rover
  goal: {point: [14, 3, 0], tolerance: 0.4}
  planner: {type: channel}
expect:
  plan.solved: {min: 1}
  plan.metrics.rover.max_tilt: {max: 0.7}
