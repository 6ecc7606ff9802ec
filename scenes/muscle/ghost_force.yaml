# With Bullet's own pressure, a biped that floats in empty space drives itself away. `wriggle audit`
# names the ghost force; with `type: cloth` the biped stays where it is.
format: 1
duration: 2
world: {engine: bullet, gravity: [0, 0, 0]}
models:
  biped:
    type: muscle_biped
    boom: false
    muscle: {type: stock_cloth, reference_pressure: 500}
    controller: {type: pulse}
expect:
  biped.distance: {min: 0.01}
