# A joint seizes after 4 s. Two seconds later the net evolves on from a snapshot, and takes over.
format: 1
include: [net.yaml]
duration: 14
events:
  - {at: 4, set: {models.snake.locked: 3}}
measures:
  before: {of: snake.distance, derivative: true, reduce: mean, from: 2, to: 4}
  after: {of: snake.distance, derivative: true, reduce: mean, from: 9}
evolve:
  from: 6
  genes:
    models.snake.controller.weights: auto
  fitness: after / before
  optimizer: {type: cma_es, population: 24, generations: 50, spread: 0.15}
  finalists: 4
expect:
  before: {min: 0.9}
  after: {max: 0.4}
  evolve.best.fitness: {min: 0.6}   # seeds give 0.66 to 0.8
