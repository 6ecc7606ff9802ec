# `channel` also finds waypoints for a model that steers itself: here an evolved snake, round a wall.
format: 1
include: [../snake/waypoints.yaml]
duration: 1
models:
  snake: {map: null, waypoints: [[0, 0]]}
  ground: {type: plane}
  wall: {type: box, size: [0.3, 3, 0.3], position: [0, -1.5, 0.15]}
plan:
  model: snake
  goal: {point: [2.5, -1.5, 0], tolerance: 0.4, hold: 0}
  planner: {type: channel, clearance: 0.5}
expect:
  plan.solved: {min: 1}
