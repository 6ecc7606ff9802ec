# Small scenes that between them hold the state of each family. Their states and recordings are fuzzed.
- models:
    ground: {type: plane}
    crate: {type: box, mass: 1, position: [0, 2, 0], rest_on: ground}
    snake: {type: planar_snake, links: 3, waypoints: [[1, 0], [2, 1]], controller: {type: cpg}}
  channels: {snake.target.*: {delay: 0.01, noise: 0.01}}
  measures: {effort: {of: snake.load.*, reduce: rms, cutoff: {max: 100}}}
  events: [{at: 0, set: {models.snake.controller.frequency: 0.8, models.snake.locked: 1}}]
- models:
    ground: {type: terrain, size: 2, cell: 0.5, hills: {height: 0.1}}
    rover: {type: rover, rest_on: ground, controller: {type: physical_target, targets: [[1, 0]]}}
- models:
    sand: {type: ball_terrain, size: 0.5}
    ball: {type: sphere, mass: 20, rest_on: sand, velocity: [0, 0, -1]}
- models:
    post: {type: box, position: [0.5, 0.2, 0]}
    arm: {type: hydrostat, segments: 2, controller: {type: serpenoid}}
- models:
    hook: {type: box, position: [0, 0, 1]}
    load: {type: box, mass: 1, position: [0, 0, 0.5]}
    sinew: {type: muscle, muscle: {type: cloth, rings: 3, around: 4}, from: hook, to: load}
- models:
    ground: {type: plane}
    robot: {type: robot, file: joints.urdf}
