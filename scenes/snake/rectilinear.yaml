# Rectilinear motion: the body stays straight while a wave of stretching runs down it. Its scales
# slide forward easily and catch when they are pulled back.
format: 1
duration: 10
world: {engine: bullet}
models:
  ground: {type: plane}
  snake:
    type: assembly
    rest_on: ground
    colour: [0.2, 0.6, 0.45]
    servo: {stiffness: 600, damping: 20, max_torque: 30}
    links:
      ring:
        type: box
        size: [0.07, 0.07, 0.05]
        mass: 0.4
        friction: {forward: 0.1, backward: 0.9, sideways: 0.5}
        parts: [{type: capsule, radius: 0.018, from: [0, 0, 0], to: [-0.1, 0, 0], colour: [0.1, 0.3, 0.22]}]
        repeat: {count: 9, offset: [-0.11, 0, 0]}
    joints:
      stretch: {type: slider, parent: ring, child: ring, axis: [-1, 0, 0], limits: [-0.035, 0.035]}
    controller: {type: cpg, amplitude: 0.03, frequency: 0.8, lag: 1.4}
expect:
  snake.advance: {min: 0.9}
  snake.y: {min: -0.01, max: 0.01}
