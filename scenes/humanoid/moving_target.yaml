# In mid-walk the hand takes a parcel off a tray that comes the other way, and clears a moving bar.
format: 1
duration: 6
models:
  ground: {type: plane}
  person: {type: humanoid, walk: {distance: 4, speed: 0.9}}
  tray:
    type: cylinder
    radius: 0.04
    length: 0.02
    position: [3, -0.5, 1.1]
    velocity: [-0.2, 0, 0]
    controller: {type: playback, keyframes: [[0, 3, -0.5, 1.1, 0], [8, 1.4, -0.5, 1.1, 0]]}
  parcel: {type: box, size: [0.05, 0.05, 0.12], mass: 0.2, position: [3, -0.5, 1.17], velocity: [-0.2, 0, 0], colour: [0.72, 0.2, 0.18]}
  bar:
    type: capsule
    radius: 0.025
    length: 0.7
    position: [1.5, -0.65, 0.5]
    orientation: [1, 0, 0, 1]
    colour: [0.5, 0.5, 0.55]
    controller: {type: playback, interpolation: smooth, keyframes: [[0, 1.5, -0.65, 0.5, 0], [2.5, 1.5, -0.65, 0.85, 0], [6, 1.5, -0.65, 0.5, 0]]}
plan:
  model: person
  planner: {type: spacetime_rrt, target: parcel}
expect:
  plan.solved: {min: 1}
  plan.metrics.person.holding.right: {min: 1}
  plan.metrics.parcel.x: {min: 3.8}
