# The paper's second experiment: a target pulls the jointed rover over hills, through its wheels alone.
format: 1
duration: 40
world: {engine: bullet}
models:
  ground: {type: terrain, size: [24, 16], hills: {height: 0.9, wavelength: 7}, seed: 3}
  rover:
    type: rover
    position: [-8, -2, 0]
    rest_on: ground
    controller: {type: physical_target, targets: [[0, 2], [7, -1]]}
expect:
  rover.x: {min: 6.8, max: 7.2}
  rover.y: {min: -1.2, max: -0.8}
  rover.slip: {max: 0.1}
  rover.mean_wheels_down: {min: 5.8}
