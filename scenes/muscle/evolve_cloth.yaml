format: 1
include: [_walk.yaml]
models:
  biped: {muscle: {type: cloth}}
expect:
  lowest_foot: {min: -0.005}
  evolve.best.metrics.biped.travel: {min: 1}
  evolve.audit.trusted: {min: 1}
