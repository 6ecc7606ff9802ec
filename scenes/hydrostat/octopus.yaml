# Eight arms, each with a goal of its own, all set out at once.
format: 1
duration: 1
world: {engine: bullet}
models:
  bed: {type: plane, colour: [0.85, 0.8, 0.68]}
  body: {type: sphere, radius: 0.16, position: [0, 0, 0.34], colour: [0.86, 0.5, 0.45]}
  mantle: {type: sphere, radius: 0.19, position: [-0.06, 0, 0.56], colour: [0.86, 0.5, 0.45]}
  rock: {type: sphere, radius: 0.15, position: [0.5, -0.28, 0.08], colour: [0.5, 0.5, 0.48]}
  arm0: &arm
    {type: hydrostat, dimensions: 3, segments: 10, length: 0.75, width: 0.1, taper: 0.35,
     density: 1040, water: 1025, rides_on: body, position: [0.12, 0, 0.28]}
  arm1: {<<: *arm, heading: =1 * pi / 4, position: [0.085, 0.085, 0.28]}
  arm2: {<<: *arm, heading: =2 * pi / 4, position: [0, 0.12, 0.28]}
  arm3: {<<: *arm, heading: =3 * pi / 4, position: [-0.085, 0.085, 0.28]}
  arm4: {<<: *arm, heading: =4 * pi / 4, position: [-0.12, 0, 0.28]}
  arm5: {<<: *arm, heading: =5 * pi / 4, position: [-0.085, -0.085, 0.28]}
  arm6: {<<: *arm, heading: =6 * pi / 4, position: [0, -0.12, 0.28]}
  arm7: {<<: *arm, heading: =7 * pi / 4, position: [0.085, -0.085, 0.28]}
plan:
  goals:
    - {model: arm0, point: [0.59, 0.12, 0.65], tolerance: 0.02, from: 0}
    - {model: arm1, point: [0.42, 0.56, 0.08], tolerance: 0.02, from: 0}
    - {model: arm2, point: [-0.11, 0.54, 0.7], tolerance: 0.02, from: 0}
    - {model: arm3, point: [-0.58, 0.47, 0.2], tolerance: 0.02, from: 0}
    - {model: arm4, point: [-0.58, -0.15, 0.55], tolerance: 0.02, from: 0}
    - {model: arm5, point: [-0.43, -0.53, 0.06], tolerance: 0.02, from: 0}
    - {model: arm6, point: [-0.06, -0.62, 0.62], tolerance: 0.02, from: 0}
    - {model: arm7, point: [0.53, -0.48, 0.1], tolerance: 0.02, from: 0}
  planner: {type: minima_filling}
expect:
  arm0.tip_x: {min: 0.86, max: 0.88}
  plan.solved: {min: 1}
  plan.arrival: {max: 6}
