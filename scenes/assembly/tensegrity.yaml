# Six struts that touch nothing but 24 cables. Reeling those in and out in turn rolls it along, and
# `evolve` finds the order. These phases are a champion's.
format: 1
duration: 15
models:
  ground: {type: plane}
  ball:
    type: assembly
    rest_on: ground
    orientation: [0.3251, -0.3251, 0, 0.8881]   # on a triangle of cables
    links:
      x0: {from: [-0.4, 0, -0.2], to: [0.4, 0, -0.2], <<: &strut {type: capsule, radius: 0.015, mass: 0.3}}
      x1: {from: [-0.4, 0, 0.2], to: [0.4, 0, 0.2], <<: *strut}
      y0: {from: [-0.2, -0.4, 0], to: [-0.2, 0.4, 0], <<: *strut}
      y1: {from: [0.2, -0.4, 0], to: [0.2, 0.4, 0], <<: *strut}
      z0: {from: [0, -0.2, -0.4], to: [0, -0.2, 0.4], <<: *strut}
      z1: {from: [0, 0.2, -0.4], to: [0, 0.2, 0.4], <<: *strut}
    tendons:
      c0: {path: [{link: x0, position: [-0.4, 0, -0.2]}, {link: y0, position: [-0.2, -0.4, 0]}],
           <<: &cable {stiffness: 300, damping: 20, pretension: 20, max_speed: 0.5}}
      c1: {path: [{link: x0, position: [-0.4, 0, -0.2]}, {link: y0, position: [-0.2, 0.4, 0]}], <<: *cable}
      c2: {path: [{link: x1, position: [-0.4, 0, 0.2]}, {link: y0, position: [-0.2, -0.4, 0]}], <<: *cable}
      c3: {path: [{link: x1, position: [-0.4, 0, 0.2]}, {link: y0, position: [-0.2, 0.4, 0]}], <<: *cable}
      c4: {path: [{link: x0, position: [0.4, 0, -0.2]}, {link: y1, position: [0.2, -0.4, 0]}], <<: *cable}
      c5: {path: [{link: x0, position: [0.4, 0, -0.2]}, {link: y1, position: [0.2, 0.4, 0]}], <<: *cable}
      c6: {path: [{link: x1, position: [0.4, 0, 0.2]}, {link: y1, position: [0.2, -0.4, 0]}], <<: *cable}
      c7: {path: [{link: x1, position: [0.4, 0, 0.2]}, {link: y1, position: [0.2, 0.4, 0]}], <<: *cable}
      c8: {path: [{link: y0, position: [-0.2, -0.4, 0]}, {link: z0, position: [0, -0.2, -0.4]}], <<: *cable}
      c9: {path: [{link: y0, position: [-0.2, -0.4, 0]}, {link: z0, position: [0, -0.2, 0.4]}], <<: *cable}
      c10: {path: [{link: y1, position: [0.2, -0.4, 0]}, {link: z0, position: [0, -0.2, -0.4]}], <<: *cable}
      c11: {path: [{link: y1, position: [0.2, -0.4, 0]}, {link: z0, position: [0, -0.2, 0.4]}], <<: *cable}
      c12: {path: [{link: y0, position: [-0.2, 0.4, 0]}, {link: z1, position: [0, 0.2, -0.4]}], <<: *cable}
      c13: {path: [{link: y0, position: [-0.2, 0.4, 0]}, {link: z1, position: [0, 0.2, 0.4]}], <<: *cable}
      c14: {path: [{link: y1, position: [0.2, 0.4, 0]}, {link: z1, position: [0, 0.2, -0.4]}], <<: *cable}
      c15: {path: [{link: y1, position: [0.2, 0.4, 0]}, {link: z1, position: [0, 0.2, 0.4]}], <<: *cable}
      c16: {path: [{link: z0, position: [0, -0.2, -0.4]}, {link: x0, position: [-0.4, 0, -0.2]}], <<: *cable}
      c17: {path: [{link: z0, position: [0, -0.2, -0.4]}, {link: x0, position: [0.4, 0, -0.2]}], <<: *cable}
      c18: {path: [{link: z1, position: [0, 0.2, -0.4]}, {link: x0, position: [-0.4, 0, -0.2]}], <<: *cable}
      c19: {path: [{link: z1, position: [0, 0.2, -0.4]}, {link: x0, position: [0.4, 0, -0.2]}], <<: *cable}
      c20: {path: [{link: z0, position: [0, -0.2, 0.4]}, {link: x1, position: [-0.4, 0, 0.2]}], <<: *cable}
      c21: {path: [{link: z0, position: [0, -0.2, 0.4]}, {link: x1, position: [0.4, 0, 0.2]}], <<: *cable}
      c22: {path: [{link: z1, position: [0, 0.2, 0.4]}, {link: x1, position: [-0.4, 0, 0.2]}], <<: *cable}
      c23: {path: [{link: z1, position: [0, 0.2, 0.4]}, {link: x1, position: [0.4, 0, 0.2]}], <<: *cable}
    sensors:
      end: {type: position, link: x0, position: [0.4, 0, 0]}
    controller:
      type: cpg
      frequency: 0.35
      amplitude: 0.2
      phase: [1.72, 1.92, -0.88, 1.55, 1.07, -0.93, 0.07, -2.20, -1.71, -0.94, 0.80, -2.03,
              2.65, -1.61, -1.38, 2.60, -0.97, 0.66, -0.01, -2.00, 1.61, -1.55, 2.15, 3.11]
draw:
  models.ground.friction: {uniform: [0.6, 0.8]}
measures:   # In a roll, a strut's end is now on the ground and now on top.
  lowest: {of: ball.z.end, reduce: min, from: 1}
  highest: {of: ball.z.end, reduce: max, from: 1}
evolve:
  genes:
    models.ball.controller.frequency: [0.15, 0.35]
    models.ball.controller.phase: [-3.14, 3.14]
  fitness: ball.distance + 4 * (highest - lowest)
  trials: 2
  combine: worst
  optimizer: {type: cma_es, population: 32, generations: 14}
  finalists: 4
expect:
  ball.distance: {min: 2.5}
  lowest: {max: 0.03}
  highest: {min: 0.7}
  evolve.best.metrics.highest: {min: 0.6}
  evolve.best.fitness: {min: 5}
