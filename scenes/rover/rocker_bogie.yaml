# A rocker-bogie of your own making crosses sand. A differential keeps its body between the two rockers.
format: 1
duration: 1
world: {gravity: [0, 0, -3.71]}
models:
  ground:
    type: terrain
    size: [16, 10]
    cell: 0.05
    hills: {height: 0.25, wavelength: 7}
    craters: {height: 0.7, at: [[0, 0.3, 1.3]]}
    rocks: {count: 30, radius: [0.15, 0.25], height: 0.3}
    soil: {preset: sandy_loam}
  rover:
    type: robot
    file: rocker_bogie.urdf
    fixed: false
    self_collision: false
    drive: none
    motors: {"*_wheel": {drive: velocity}, "*_steering": {drive: position}}
    position: [-5, 0, 0]
    rest_on: ground
plan:
  model: rover
  goal: {point: [5, 0, 0], tolerance: 0.4}
  planner: {type: channel}
expect:
  rover.distance: {max: 0.05}
  plan.solved: {min: 1}
