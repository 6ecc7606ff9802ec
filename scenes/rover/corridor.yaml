# The paper's first experiment: a target draws a train through a narrow corridor, whose sides repel it.
format: 1
duration: 36
world: {engine: bullet}
models:
  ground: {type: plane}
  wall_a: {type: cylinder, radius: 1.5, length: 0.5, position: [3, 2, 0.25]}
  wall_b: {type: cylinder, radius: 1.2, length: 0.5, position: [3.4, -2.1, 0.25]}
  wall_c: {type: cylinder, radius: 1.3, length: 0.5, position: [6.4, -0.7, 0.25]}
  wall_d: {type: box, size: [2.5, 1, 0.5], position: [7, 2.5, 0.25]}
  train:
    type: train
    position: [-1, 0.8, 0]
    controller: {type: physical_target, targets: [[4, 0], [12, 1.5]], avoid: wall_*, safety: 0.8}
measures:
  scraping: {of: train.touch.trailer_*, reduce: max, from: 1}
expect:
  train.tip_x: {min: 11.8, max: 12.2}
  train.slip: {max: 0.15}
  scraping: {max: 80}
