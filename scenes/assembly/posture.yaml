# `constant` holds a posture. Under its own weight the arm sags by torque over stiffness.
format: 1
duration: 3
models:
  arm:
    type: assembly
    links:
      post: {type: cylinder, radius: 0.03, from: [0, 0, 0], to: [0, 0, 0.5]}
      boom: {type: capsule, radius: 0.02, from: [0, 0, 0.5], to: [0.4, 0, 0.5], mass: 1}
    joints:
      shoulder: {parent: post, child: boom, axis: [0, -1, 0], stiffness: 50}
    controller: {type: constant, value: 0.5}
expect:
  arm.angle.shoulder: {min: 0.464, max: 0.466}   # 0.5 − 9.81 · 0.2 · cos(angle) / 50
