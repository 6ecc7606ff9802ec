format: 1
duration: 1.5
world: {refine: 2}
models:
  ground: {type: plane}
  train: {type: train, trailers: 1, rest_on: ground, controller: {type: constant, value: [1, 0.5]}}
  biped: {type: muscle_biped, position: [0, 5, 0], controller: {type: serpenoid, amplitude: 0.3}}
  snake: {type: snake, links: 3, position: [0, -3, 0], rest_on: ground, controller: {type: serpenoid}}
  arm: {type: robot, file: arm-1.urdf, position: [5, 0, 1], controller: {type: serpenoid}}
  top:
    type: assembly
    position: [-5, 0, 20]
    links:
      a: {size: [0.1, 0.2, 0.3], mass: 1}
      b: {size: [0.3, 0.1, 0.1], position: [0.3, 0.1, 0], mass: 2}
      c: {type: sphere, position: [0, 0, 0.4], mass: 1}
    joints:
      weld: {type: fixed, parent: a, child: b}
      neck: {type: ball, parent: b, child: c, position: [0, 0, 0.2]}
    sensors: {imu: {type: acceleration, link: c}}
    controller: {type: serpenoid}
measures: {felt: {of: top.acceleration_x.imu, reduce: rms}}
