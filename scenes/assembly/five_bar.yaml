# A five-bar leg hops on a rail. Both motors lie in the body, and the joint `toe` closes the loop.
format: 1
duration: 4
models:
  ground: {type: plane}
  hopper:
    type: assembly
    servo: {stiffness: 14, damping: 0.12, max_torque: 5, max_speed: 30}
    links:
      rail: {type: cylinder, radius: 0.008, from: [0, 0.04, 0], to: [0, 0.04, 0.6], colour: [0.6, 0.6, 0.6]}
      body: {size: [0.14, 0.05, 0.06], position: [0, 0.04, 0.21], mass: 1.2}
      front_crank: {type: capsule, radius: 0.01, from: [0.04, 0, 0.21], to: [0.13, 0, 0.17], mass: 0.05}
      hind_crank: {type: capsule, radius: 0.01, from: [-0.04, 0, 0.21], to: [-0.13, 0, 0.17], mass: 0.05}
      front_shin:
        {type: capsule, radius: 0.008, from: [0.13, 0, 0.17], to: [0, 0, 0.008], mass: 0.06, colour: &dark [0.2, 0.22, 0.28]}
      hind_shin: {type: capsule, radius: 0.006, from: [-0.13, 0, 0.17], to: [0, 0, 0.008], mass: 0.06, colour: *dark}
    joints:
      height: {type: slider, parent: rail, child: body, drive: none}
      front_hip: {parent: body, child: front_crank, axis: [0, 1, 0], armature: 0.001}
      hind_hip: {parent: body, child: hind_crank, axis: [0, -1, 0], armature: 0.001}
      front_knee: {parent: front_crank, child: front_shin, axis: [0, 1, 0], drive: none}
      hind_knee: {parent: hind_crank, child: hind_shin, axis: [0, 1, 0], drive: none}
      toe: {parent: hind_shin, child: front_shin, position: [0, 0, 0.008], axis: [0, 1, 0], drive: none}
    sensors:
      foot: {type: position, link: front_shin, position: [-0.065, 0, -0.081]}
    controller: {type: cpg, frequency: 3, amplitude: 0.35, offset: 0.1}
measures:
  clearance: {of: hopper.z.foot, reduce: max, from: 1}
expect:
  clearance: {min: 0.17, max: 0.21}
