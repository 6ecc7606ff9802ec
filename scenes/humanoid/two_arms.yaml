# Both hands are planned together, into two shelves at once and then to either side of a post.
format: 1
include: [_bookcase.yaml]
models:
  person: {position: [0.1, 0, 0]}
  post: {type: cylinder, radius: 0.03, length: 0.37, position: [0.55, 0, 1.435], colour: [0.35, 0.55, 0.4]}
plan:
  model: person
  planner:
    type: task
    steps:
      - {do: reach, left: [0.62, 0.2, 1.38], right: [0.6, -0.2, 1.05]}
      - {do: reach, left: [0.62, 0.14, 1.42], right: [0.62, -0.14, 1.42]}
expect:
  plan.solved: {min: 1}
  plan.metrics.person.tip_z: {min: 1.419, max: 1.421}
