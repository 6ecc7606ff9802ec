# Speed against work: each wave that no other beats in both.
format: 1
include: [wave.yaml]
world: {engine: native}
evolve:
  genes:
    models.snake.controller.amplitude: [0.05, 1.2]
    models.snake.controller.frequency: [0.1, 1.5]
    models.snake.controller.lag: [0.2, 2]
  objectives: {far: snake.advance, thrift: -snake.work}
  optimizer: {type: nsga2, population: 48, generations: 20}
  finalists: 4
expect:
  snake.advance: {min: 4}
  evolve.front.0.objectives.far: {min: 7}
