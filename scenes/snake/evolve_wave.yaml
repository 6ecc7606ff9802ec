# Body and gait together: how many links, and what wave, go furthest for the least work?
format: 1
include: [wave.yaml]
evolve:
  genes:
    models.snake.links: [5, 12]
    models.snake.controller.amplitude: [0.1, 1.2]
    models.snake.controller.frequency: auto
    models.snake.controller.lag: [0.2, 2]
  fitness: {snake.advance: 1, snake.work: -0.01}
  optimizer: {type: ga, population: 64, generations: 30}
expect:
  snake.advance: {min: 4}
  evolve.best.fitness: {min: 7}
