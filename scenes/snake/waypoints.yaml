# The champion of steer.yaml follows waypoints round impassable cells, with its nets drawn above it.
format: 1
duration: 18
world: {engine: bullet}
models:
  snake:
    type: planar_snake
    position: [-3, -1.5, 0]
    waypoints: [[-0.9, -1.3], [-0.6, 1.2], [0.8, 1.6], [2, 0.6], [2.2, -1.6]]
    arrival: 0.35
    map:
      cell: 0.6
      impassable: 1
      heights:
        - [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        - [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1]
        - [0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1]
        - [0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1]
        - [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]
        - [0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0]
    controller:
      type: recurrent_net
      inputs: [neighbours, bearing]
      scale: 0.6
      show: 1.4
      weights: [-3.908, -0.145, 1.507, 2.292, -0.018, 2.179, -4.926, 3.091,
                4.850, 1.011, -4.999, -2.174, -0.494, 4.872, -4.300, 4.980,
                -4.433, -1.331, 4.832, 4.941, -4.458, -4.264, 0.766, -0.802]
expect:
  snake.reached: {min: 5}
