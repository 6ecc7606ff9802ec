format: 1
seed: 3
duration: 2
models:
  ground: {type: plane}
  crate: {type: box, size: [0.2, 0.2, 0.2], mass: 1, position: [0, 2, 0.5], velocity: [2, 0, 0]}
  snake:
    type: planar_snake
    links: 5
    controller: {type: cpg, frequency: 0.5, lag: 1, amplitude: 0.6}
channels: {snake.target.*: {delay: 0.02}}
measures: {effort: {of: snake.load.*, reduce: rms}}
events: [{at: 0.5, set: {models.snake.controller.frequency: 0.8}}]
expect: {snake.distance: {min: 0.1}}
reference: {file: reference-1.csv, tolerance: 0.01, rate: 2}
