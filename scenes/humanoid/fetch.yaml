# A person fetches a jar from a shelf and carries it round a crate to a table, at a walk.
format: 1
duration: 1
models:
  ground: {type: plane}
  shelf: {type: box, size: [0.3, 0.9, 0.03], position: [1.8, 0, 1.285]}
  wall: {type: box, size: [0.04, 0.9, 1.8], position: [1.97, 0, 0.9]}
  crate: {type: box, size: [0.6, 0.6, 0.5], position: [0.2, 1.4, 0.25]}
  table: {type: box, size: [1, 0.6, 0.75], position: [-1.5, 3, 0.375]}
  person: {type: humanoid, position: [-1, 0, 0]}
  jar:
    type: smart_object
    position: [1.72, -0.1, 1.39]
    mass: 0.4
    parts: [{type: cylinder, radius: 0.03, length: 0.18, colour: [0.8, 0.3, 0.2]}]
    grasps: {side: {position: [0, 0, 0.02], approach: [1, 0, 0], closure: 0.6}}
plan:
  model: person
  planner:
    type: task
    gait: walk
    steps:
      - {do: relocate, object: jar, to: [-1.4, 2.85, 0.84]}
      - {do: rest}
expect:
  plan.solved: {min: 1}
  plan.careful_walks: {max: 0}
