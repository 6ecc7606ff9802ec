# Hills, craters and rocks with little grip. `bench/run traverses` draws 100 starts and goals here.
format: 1
duration: 1
world: {engine: bullet}
models:
  ground:
    type: terrain
    size: 32
    hills: {height: 1.5, wavelength: 10}
    craters: {count: 6, radius: [1, 2.5]}
    rocks: {count: 300, radius: [0.2, 0.6]}
    clear: [[-7, 4, 1], [8, -3, 1]]
    friction: 0.35
    seed: 1
  rover: {type: rover, position: [-7, 4, 0], rest_on: ground}
plan:
  model: rover
  goal: {point: [8, -3, 0], tolerance: 0.4}
  planner: {type: channel}
expect:
  plan.solved: {min: 1}
