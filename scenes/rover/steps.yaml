# Tracks climb steps that stop six driven wheels of the same height on a rigid frame.
format: 1
duration: 16
world: {engine: native}   # In Bullet, so many wheels run at only twice real time.
models:
  ground: {type: terrain, size: [8, 4], cell: 0.03, steps: {count: 2, height: 0.2, depth: 1.4}, friction: 0.6}
  tracks:
    type: tracked_rover
    height: 0.3
    position: [-1.5, -0.9, 0]
    rest_on: ground
    controller: {type: physical_target, targets: [[3, -0.9]], damping: 170}
  wheels:
    type: rover
    locked: true
    wheel_radius: 0.15
    colour: [0.45, 0.58, 0.72]
    position: [-1.5, 0.9, 0]
    rest_on: ground
    controller: {type: physical_target, targets: [[3, 0.9]], damping: 170}
expect:
  tracks.x: {min: 2.7}
  tracks.z: {min: 0.5}
  wheels.x: {max: 0}
