# Under water, a tapered arm reaches round a boulder and into the mouth of a cave.
format: 1
duration: 1
world: {engine: bullet}
models:
  bed: {type: plane, colour: [0.85, 0.8, 0.68]}
  arm:
    {type: hydrostat, dimensions: 3, segments: 12, length: 1, width: 0.11, taper: 0.5, density: 1040,
     water: 1025, position: [0, 0, 0.4]}
  boulder: {type: sphere, radius: 0.17, position: [0.42, 0.2, 0.14], colour: [0.5, 0.5, 0.48]}
  near_wall: {type: box, size: [0.12, 0.4, 0.26], position: [0.62, 0.45, 0.13], colour: [0.55, 0.52, 0.48]}
  far_wall: {type: box, size: [0.12, 0.4, 0.26], position: [1.0, 0.45, 0.13], colour: [0.55, 0.52, 0.48]}
  roof:
    {type: box, size: [0.56, 0.44, 0.07], position: [0.81, 0.45, 0.295], heading: 0.08,
     colour: [0.47, 0.45, 0.42]}
plan:
  model: arm
  goal: {point: [0.8, 0.38, 0.1], tolerance: 0.03}
  planner: {type: minima_filling}
expect:
  arm.tip_z: {min: 0.3, max: 0.4}
  plan.solved: {min: 1}
  plan.metrics.arm.volume_error: {max: 0.03}
  plan.metrics.arm.penetration: {max: 0.005}
