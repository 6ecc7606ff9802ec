# A salamander walks with a standing wave in its spine, while diagonal legs step together.
format: 1
duration: 10
models:
  ground: {type: plane}
  salamander:
    type: assembly
    rest_on: ground
    colour: [0.93, 0.6, 0.15]
    servo: {stiffness: 8, damping: 0.15, max_torque: 2}
    links:
      head:
        {type: capsule, radius: 0.032, from: [0.04, 0, 0], to: [0.08, 0, 0], mass: 0.15,
         parts: [{type: sphere, radius: 0.008, position: [0.03, 0.018, 0.022], colour: [0, 0, 0]},
                 {type: sphere, radius: 0.008, position: [0.03, -0.018, 0.022], colour: [0, 0, 0]}]}
      trunk:
        {type: capsule, radius: 0.03, from: [0, 0, 0], to: [-0.08, 0, 0], mass: 0.2,
         repeat: {count: 4, offset: [-0.08, 0, 0]}}
      tail:
        {type: capsule, radius: 0.026, from: [-0.32, 0, 0], to: [-0.4, 0, 0], mass: 0.1,
         drag: [1, 2, 1], repeat: {count: 4, offset: [-0.08, 0, 0], taper: 0.8}}
      shoulder:
        {type: sphere, radius: 0.016, position: [-0.04, 0.03, 0], mass: 0.02,
         repeat: &girdles {count: 2, offset: [-0.24, 0, 0]}, mirror: true}
      leg:
        {type: capsule, radius: 0.011, from: [-0.04, 0.03, 0], to: [-0.04, 0.11, -0.055], mass: 0.03,
         colour: [0.25, 0.2, 0.18], repeat: *girdles, mirror: true}
    joints:
      neck: {parent: trunk_0, child: head, position: [0.01, 0, 0], limits: &bend [-0.8, 0.8]}
      spine: {parent: trunk, child: trunk, limits: *bend}
      hips: {parent: trunk_3, child: tail_0, limits: *bend}
      tail: {parent: tail, child: tail, limits: *bend}
      swing: {parent: [trunk_0, trunk_3], child: shoulder, axis: [0, 0, -1], limits: [-1.5, 1.5]}
      lift: {parent: shoulder, child: leg, axis: [1, 0, 0], limits: [-0.5, 1]}
    sensors:
      head: {type: orientation, link: head}
      foot: {type: touch, link: leg}
    controllers:
      body:
        type: cpg
        actuators: [target.neck, target.spine_*, target.hips, target.tail_*]
        frequency: 1
        amplitude: [0.35, 0.24, 0.24, 0.24, -0.08, -0.3, -0.3, -0.3]
        steer_offset: [0, 0.3, 0.3, 0.3, 0, 0, 0, 0]
        feedback: [{sensor: yaw.head, onto: steer, gain: 0.5}]   # holds its course
      legs:
        type: cpg
        actuators: [target.swing_*, target.lift_*]   # front left, front right, hind left, hind right
        frequency: 1
        amplitude: [0.47, 0.47, 0.47, 0.47, 0.37, 0.37, 0.37, 0.37]
        offset: [0, 0, 0, 0, 0.22, 0.22, 0.22, 0.22]
        phase: [0, =pi, =pi, 0, 1.32, =1.32-pi, =1.32-pi, 1.32]
measures:
  head_sway: {of: salamander.yaw.head, reduce: rms}
expect:
  salamander.advance: {min: 2.9, max: 3.4}
  head_sway: {max: 0.08}
