# Two rovers cross the same rocks. The passive joints of the first keep its wheels on the ground.
format: 1
duration: 20
world: {engine: bullet}
models:
  ground: &rocks
    type: terrain
    size: [12, 3]
    cell: 0.05
    rocks: {count: 130, radius: [0.15, 0.35], height: 0.4}
    clear: [[-4.5, 0, 0.7]]
    seed: 2
  jointed: &rover
    type: rover
    position: [-4.5, 0, 0]
    rest_on: ground
    controller: {type: physical_target, targets: [[4, 0]]}
  other_ground: {<<: *rocks, position: [0, 3, 0]}
  locked:
    <<: *rover
    locked: true
    colour: [0.45, 0.58, 0.72]
    position: [-4.5, 3, 0]
    rest_on: other_ground
    controller: {type: physical_target, targets: [[4, 3]]}
expect:
  jointed.advance: {min: 8}
  jointed.mean_wheels_down: {min: 5.5}
  locked.mean_wheels_down: {max: 4}
