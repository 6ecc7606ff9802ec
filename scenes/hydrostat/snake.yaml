# A forward planner needs nothing of a body but to simulate it. Here it finds a way to crawl.
format: 1
duration: 1
world: {engine: bullet}
models:
  snake: {type: planar_snake}
plan:
  model: snake
  goal: {point: [1, 0.5, 0], tolerance: 0.05}
  planner: {type: minima_filling}
expect:
  snake.distance: {max: 0.001}
  plan.solved: {min: 1}
