# What waves can do: the fastest for each amount of work and each turn.
format: 1
include: [wave.yaml]
evolve:
  genes:
    models.snake.controller.amplitude: [0.05, 1.2]
    models.snake.controller.frequency: [0.1, 2]
    models.snake.controller.lag: [0.2, 2]
    models.snake.controller.offset: [-0.1, 0.1]
  fitness: {snake.advance: 1}
  optimizer:
    type: map_elites
    population: 128
    generations: 60
    features:
      snake.work: {range: [0, 200], cells: 16}
      snake.y: {range: [-4, 4], cells: 9}
expect:
  snake.advance: {min: 4}
  evolve.archive.coverage: {min: 0.8}
