# A raft of half the density of water floats half under, and a stone sinks at its terminal speed.
format: 1
duration: 8
models:
  lake: {type: water, viscosity: 5}
  bed: {type: plane, position: [0, 0, -1.5]}
  raft: {type: box, size: [0.6, 0.4, 0.1], mass: 12, position: [0, 0, 0.1]}
  stone: {type: sphere, radius: 0.08, mass: 3, position: [0.7, 0, 0], colour: [0.4, 0.4, 0.45]}
measures:
  draught: {of: raft.z, reduce: mean, from: 5}
expect:
  draught: {min: -0.002, max: 0.002}
  stone.z: {min: -1.421, max: -1.419}
