# A MuJoCo model as it is: the file brings its floor, its step, its servos and its sensors.
format: 1
duration: 4
models:
  crawler:
    type: robot
    file: mjcf/crawler.xml
    keyframe: tall
    controller:
      type: cpg   # hip and knee: front left, hind left, front right, hind right
      frequency: 1.5
      amplitude: [0.4, 0.25]
      offset: [0, -0.2]
      phase: [0, =pi/2, =pi, =-pi/2, =pi, =-pi/2, 0, =pi/2]
measures:
  speed: {of: crawler.velocity_x.base, reduce: mean, from: 1}
draw:
  models.crawler.links.trunk.added_mass: {uniform: [0, 0.5]}
evolve:
  genes:
    models.crawler.controller.frequency: [0.8, 3]
    models.crawler.controller.amplitude: [0.1, 0.7]
  fitness: speed
  trials: 2
  optimizer: {type: cma_es, population: 16, generations: 8}
  finalists: 4
expect:
  speed: {min: 0.2, max: 0.3}
  evolve.best.fitness: {min: 0.5}
