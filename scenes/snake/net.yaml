# A champion of evolve_net.yaml.
format: 1
duration: 10
world: {engine: bullet}
models:
  snake:
    type: planar_snake
    controller:
      type: recurrent_net
      weights: [-2.683, 5.000, 1.313, -5.000, -0.249, 5.000, -4.547, 0.921,
                5.000, 5.000, 3.773, 5.000, 1.344, -3.848, -3.021, -3.300,
                -4.632, -3.893, 2.140, -5.000, 5.000, 0.491]
expect:
  snake.distance: {min: 8.96}   # 0.8 body lengths a second
