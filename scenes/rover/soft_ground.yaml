# On ground made of balls and plastic connectors, the wheels sink in and leave ruts.
format: 1
duration: 8
world: {engine: bullet}
models:
  sand: {type: ball_terrain, size: [5.5, 2.4], hills: {height: 0.15, wavelength: 4}, seed: 1}
  rover:
    type: rover
    position: [-1.9, 0, 0]
    rest_on: sand
    controller: {type: physical_target, targets: [[1.6, 0.2]]}
expect:
  rover.advance: {min: 3}
  sand.rut_depth: {min: 0.02, max: 0.1}
