# The method of Cantino, Turk and Isbell (2008): each muscle is changed on its own, the cost has
# their four terms, and a fill point knows only the tip. They give no weights, budget or coordinates,
# so these are our own. With `type: hill_climb`, the same search places no fill points.
format: 1
include: [_trials.yaml]
models:
  arm: {friction: 0}
plan:
  planner:
    type: minima_filling
    steps: independent
    step: 0.4
    move: 0.25
    budget: 6000
    weights: {distance: 1, speed: 0.001, effort: 0.0001, fill: 0.0002}
    lookahead: 0
    gain: 0.05
    patience: 3
expect:
  arm.volume_error: {max: 0.01}
  plan.solved: {min: 1}
