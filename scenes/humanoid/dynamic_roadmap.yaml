# One roadmap serves four reaches. Between them a bar rises, and the cells tell which edges it blocks.
format: 1
include: [attractors.yaml]
models:
  bar:
    type: capsule
    radius: 0.02
    length: 0.6
    position: [0.3, -0.75, 0.6]
    orientation: [1, 0, 0, 1]
    controller: {type: playback, keyframes: [[0, 0.3, -0.75, 0.6, 0], [6, 0.3, -0.75, 1.3, 0]]}
plan:
  planner: {type: dynamic_roadmap}
expect:
  plan.solved: {min: 1}
  plan.blocked_edges: {min: 1}
