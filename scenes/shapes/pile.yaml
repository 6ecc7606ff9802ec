# Boxes, round shapes and compound bodies tumble into a heap and come to rest.
format: 1
duration: 5
models:
  ground: {type: plane}
  crate: {type: box, size: [0.5, 0.4, 0.2], mass: 4, position: [0, 0, 0.3], spin: [0.5, 0, 1]}
  plank: {type: box, size: [0.8, 0.15, 0.04], mass: 1, position: [0.15, 0.05, 0.6], heading: 0.6,
          colour: [0.75, 0.6, 0.4]}
  cube: {type: box, mass: 1, position: [-0.12, -0.05, 0.9], spin: [2, 1, 0], colour: [0.3, 0.5, 0.8]}
  drum: {type: cylinder, radius: 0.12, length: 0.08, mass: 1, position: [0.4, -0.2, 1.1],
         colour: [0.8, 0.3, 0.3]}
  stool:
    type: assembly
    position: [0.1, 0.1, 1.4]
    colour: [0.3, 0.65, 0.45]
    links:
      seat:
        {type: box, size: [0.3, 0.3, 0.04], mass: 1,
         parts: [{size: [0.04, 0.04, 0.2], position: [0.12, 0.12, -0.12]},
                 {size: [0.04, 0.04, 0.2], position: [0.12, -0.12, -0.12]},
                 {size: [0.04, 0.04, 0.2], position: [-0.12, 0, -0.12]}]}
  jack:
    type: assembly
    position: [-0.1, 0.05, 1.9]
    colour: [0.6, 0.4, 0.75]
    links:
      cross:
        {type: capsule, radius: 0.025, length: 0.3, mass: 0.5,
         parts: [{type: capsule, radius: 0.025, length: 0.3, axis: [1, 0, 0]},
                 {type: capsule, radius: 0.025, length: 0.3, axis: [0, 1, 0]}]}
measures:
  fastest: {of: "*.speed", reduce: max, from: 4.5}
expect:
  crate.z: {min: 0.099, max: 0.101}
  fastest: {max: 0.01}
