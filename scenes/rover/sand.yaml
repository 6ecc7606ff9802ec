# On a slope of dry sand the rover's wheels sink and slip, and leave ruts that firm the way for those behind.
format: 1
duration: 12
world: {gravity: [0, 0, -3.71]}
models:
  ground:
    type: terrain
    size: [12, 6]
    slope: 0.15
    soil: {preset: dry_sand}
  rover:
    type: rover
    position: [-3, 0, 0]
    rest_on: ground
    controller: {type: constant, value: [0.45, 0.5]}
measures:
  sinkage: {of: rover.sinkage.*, reduce: mean, from: 2}
expect:
  sinkage: {min: 0.003, max: 0.03}
  rover.slip: {min: 0.03, max: 0.4}
  rover.advance: {min: 3}
