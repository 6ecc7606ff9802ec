# Muscles are parts: two of cloth, which press on the bone, work the elbow of an assembly.
format: 1
duration: 2.5
world: {engine: bullet}
models:
  arm:
    type: assembly
    links:
      upper: {type: capsule, radius: 0.012, length: 0.22, position: [0, 0, 0.41]}
      forearm: {type: box, size: [0.26, 0.02, 0.015], mass: 0.25, position: [0.09, 0, 0.28]}
    joints:
      elbow: {type: hinge, parent: upper, child: forearm, position: [0, 0, 0.28], axis: [0, -1, 0], drive: none}
  biceps:
    type: muscle
    muscle: {type: cloth, collide: true}
    from: arm.upper
    from_point: [0.035, 0, 0.1]
    to: arm.forearm
    to_point: [-0.06, 0, 0.01]
    controller: {type: playback, keyframes: [[0.5, 0], [1.5, 1]]}
  triceps:
    type: muscle
    muscle: {type: cloth, collide: true}
    from: arm.upper
    from_point: [-0.035, 0, 0.1]
    to: arm.forearm
    to_point: [-0.12, 0, 0.01]
expect:
  arm.angle.elbow: {min: 0.02}
