# One snake, one task and one budget for the three contest_*.yaml scenes:
#
#   wriggle sweep scenes/assembly/contest_*.yaml --do evolve --seeds 10
format: 1
duration: 10
models:
  snake: {type: planar_snake}
measures:
  effort: {of: snake.load.*, reduce: rms}
evolve:
  fitness: snake.distance - 0.5 * effort
  optimizer: {type: ga, population: 96, generations: 60}
