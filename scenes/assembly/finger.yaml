# One tendon curls three joints against their springs, so the finger wraps whatever it meets.
format: 1
duration: 2
models:
  rod: {type: cylinder, radius: 0.02, length: 0.08, position: [0.042, 0, 0.134], orientation: [0.7071, 0, 0, 0.7071], colour: [0.85, 0.7, 0.3]}
  ground: {type: plane}
  finger:
    type: assembly
    links:
      palm: {size: [0.04, 0.03, 0.1], position: [-0.02, 0, 0.05]}
      bone:
        {type: capsule, radius: 0.008, from: [0, 0, 0.1], to: [0.04, 0, 0.1], mass: 0.02,
         repeat: {count: 3, offset: [0.04, 0, 0]}}
    joints:
      knuckle:
        {parent: palm, child: bone_0, axis: [0, -1, 0], <<: &sprung {drive: none, limits: [0, 1.6], spring: {stiffness: 0.1, damping: 0.004}}}
      joint: {parent: bone, child: bone, axis: [0, -1, 0], <<: *sprung}
    tendons:
      flexor:
        drive: force
        max_force: 40
        path:
          - {link: palm, position: [-0.01, 0, 0.11]}
          - {link: bone_0, position: [0.01, 0, 0.11]}
          - {link: bone_0, position: [0.03, 0, 0.11]}
          - {link: bone_1, position: [0.05, 0, 0.11]}
          - {link: bone_1, position: [0.07, 0, 0.11]}
          - {link: bone_2, position: [0.09, 0, 0.11]}
    sensors:
      pad: {type: touch, link: bone}
    controller: {type: playback, keyframes: [[0, 0], [1.5, 20]]}
expect:
  finger.tension.flexor: {min: 19.99, max: 20.01}
  finger.touch.pad_1: {min: 0.5}
  finger.touch.pad_2: {min: 3}
