# The settings of Dale (2014), chapter 3: a net of its own for each joint that sees all joint angles,
# 20 bits for each weight, generational mixing, sigma scaling, cuts between weights, and for four
# children in five some bits flipped within one weight.
format: 1
include: [../evolve_net.yaml]
models:
  snake:
    controller: {inputs: [angles], shared: false, hidden: 2}
evolve:
  optimizer:
    encoding: binary
    bits: 20
    parents: 1
    mixing: true
    selection: sigma
    crossover: 1
    crossover_by: gene
    mutation: 0.8
    mutation_by: gene
    mutations: 1
expect:
  snake.distance: {max: 0.001}
  evolve.best.fitness: {min: 2}
