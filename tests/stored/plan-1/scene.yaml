format: 1
models: {arm: {type: hydrostat, dimensions: 2, segments: 3, length: 1}}
plan: {model: arm, goal: {point: [0.9, 0.3, 0], tolerance: 0.05}, planner: {type: minima_filling}}
seed: 1
