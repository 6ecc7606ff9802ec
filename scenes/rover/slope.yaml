# Geometry accepts the way over the ridge. Physics finds it too slippery, and the next plans go round.
format: 1
duration: 1
world: {engine: bullet}
models:
  ground:
    type: terrain
    size: [22, 20]
    mounds: {height: 0.2, at: [[0, -8, 4], [0, -4, 4], [0, 0, 4], [0, 4, 4]]}
    friction: 0.2
  rover: {type: rover, position: [-7, -3, 0], rest_on: ground}
plan:
  model: rover
  goal: {point: [7, -3, 0], tolerance: 0.4}
  planner: {type: channel}
expect:
  plan.solved: {min: 1}
  plan.attempts: {min: 2}
