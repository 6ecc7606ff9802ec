# A cupboard says where its handles are and how its parts move. The person finds where to stand.
format: 1
duration: 0.5
models:
  ground: {type: plane}
  person: {type: humanoid, position: [-1.1, 0.2, 0]}
  cupboard:
    type: smart_object
    position: [0.5, 0, 0]
    parts:
      - {size: [0.45, 0.02, 1.7], position: [0.225, 0.31, 0.85]}
      - {size: [0.45, 0.02, 1.7], position: [0.225, -0.31, 0.85]}
      - {size: [0.02, 0.6, 1.7], position: [0.44, 0, 0.85]}
      - {size: [0.45, 0.6, 0.02], position: [0.225, 0, 1.69]}
      - {size: [0.45, 0.6, 0.02], position: [0.225, 0, 0.95]}
      - {size: [0.45, 0.6, 0.72], position: [0.225, 0, 0.36]}
    moving:
      door:
        anchor: [-0.012, -0.32, 0]
        limits: [0, 1.9]
        parts:
          - {size: [0.02, 0.64, 0.74], position: [-0.012, 0, 1.33], colour: &paint [0.88, 0.86, 0.8]}
          - {type: capsule, radius: 0.01, length: 0.14, position: [-0.085, 0.25, 1.15], colour: &steel [0.3, 0.3, 0.33]}
          - {size: [0.07, 0.014, 0.014], position: [-0.05, 0.25, 1.22], colour: *steel}
          - {size: [0.07, 0.014, 0.014], position: [-0.05, 0.25, 1.08], colour: *steel}
        grasps: {handle: {position: [-0.085, 0.25, 1.15], closure: 1}}
      drawer:
        type: slider
        axis: [-1, 0, 0]
        limits: [0, 0.35]
        parts:
          - {size: [0.02, 0.64, 0.21], position: [-0.012, 0, 0.83], colour: *paint}
          - {size: [0.4, 0.56, 0.16], position: [0.2, 0, 0.82]}
          - {type: cylinder, radius: 0.014, length: 0.07, axis: [1, 0, 0], position: [-0.055, 0, 0.85], colour: *steel}
        grasps: {knob: {position: [-0.085, 0, 0.85], approach: [1, 0, -0.5], closure: 0.8}}
plan:
  model: person
  planner:
    type: task
    steps:
      - {do: open, object: cupboard.door, to: 1.1}
      - {do: open, object: cupboard.drawer, to: 0.2}
      - {do: rest}
expect:
  plan.solved: {min: 1}
  plan.metrics.cupboard.angle.door: {min: 1.08, max: 1.12}
  plan.metrics.cupboard.angle.drawer: {min: 0.19, max: 0.21}
