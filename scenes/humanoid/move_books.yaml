# The person steps up to the bookcase and moves two books from shelf to shelf.
format: 1
include: [_bookcase.yaml]
models:
  person: {position: [-0.7, 0.1, 0]}
  red: &book
    type: smart_object
    position: [0.6, -0.2, 0.96]
    mass: 0.5
    parts: [{size: [0.16, 0.04, 0.22], colour: [0.72, 0.2, 0.18]}]
    grasps: {spine: {position: [-0.055, 0, 0.02], approach: [1, 0, 0], closure: 0.12}}
  blue:
    <<: *book
    position: [0.6, 0.25, 1.36]
    parts: [{size: [0.16, 0.04, 0.22], colour: [0.16, 0.42, 0.72]}]
  vase: {type: cylinder, radius: 0.05, length: 0.26, position: [0.62, -0.38, 1.38], colour: [0.35, 0.55, 0.4]}
  carton: {type: box, size: [0.2, 0.16, 0.2], position: [0.64, 0.42, 0.95]}
plan:
  model: person
  planner:
    type: task
    steps:
      - {do: relocate, object: red, to: [0.6, -0.12, 1.36]}
      - {do: relocate, object: blue, to: [0.6, 0.12, 0.96]}
      - {do: rest}
expect:
  plan.solved: {min: 1}
  plan.metrics.red.z: {min: 1.355, max: 1.365}
  plan.metrics.blue.z: {min: 0.955, max: 0.965}
