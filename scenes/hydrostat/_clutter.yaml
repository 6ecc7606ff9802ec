# The paper's tentacle, of 11 segments and 33 muscles, among four round posts.
format: 1
duration: 1
world: {engine: bullet, gravity: [0, 0, 0]}
models:
  arm: {type: hydrostat, dimensions: 2, segments: 11, length: 1}
  post0: {type: cylinder, radius: 0.09, length: 0.2, position: [0.75, 0.15, 0]}
  post1: {type: cylinder, radius: 0.09, length: 0.2, position: [0.75, -0.15, 0]}
  post2: {type: cylinder, radius: 0.09, length: 0.2, position: [0.55, 0.5, 0]}
  post3: {type: cylinder, radius: 0.09, length: 0.2, position: [0.55, -0.5, 0]}
