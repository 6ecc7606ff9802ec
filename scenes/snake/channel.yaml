# `channel` plans waypoints among mounds, and the steering net takes the 3D snake along them.
format: 1
duration: 1
world: {engine: bullet}
models:
  ground:
    type: terrain
    size: [12, 8]
    cell: 0.1
    mounds: {height: 0.6, at: [[0, 0, 1.2], [-0.5, -2.2, 1.1], [2, 2.8, 0.9], [-2.4, 2.4, 0.7]]}
  snake:
    type: snake
    position: [-4, -0.5, 0]
    rest_on: ground
    waypoints: [[4, -0.5]]
    arrival: 0.4
    controller:
      type: recurrent_net
      inputs: [neighbours, bearing]
      scale: 0.6
      weights: [-3.908, -0.145, 1.507, 2.292, -0.018, 2.179, -4.926, 3.091,
                4.850, 1.011, -4.999, -2.174, -0.494, 4.872, -4.300, 4.980,
                -4.433, -1.331, 4.832, 4.941, -4.458, -4.264, 0.766, -0.802]
plan:
  model: snake
  goal: {point: [4, -0.5, 0], tolerance: 0.45, hold: 0}
  planner: {type: channel, max_slope: 0.15}
expect:
  plan.solved: {min: 1}
