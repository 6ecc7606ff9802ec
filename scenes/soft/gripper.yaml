# Three pneumatic fingers close round a ball, and lift it.
format: 1
duration: 3
models:
  floor: {type: plane}
  ball: {type: sphere, radius: 0.028, mass: 0.04, position: [0, 0, 0.028], friction: 1, colour: [0.2, 0.4, 0.8]}
  palm:
    type: cylinder
    radius: 0.062
    length: 0.01
    position: [0, 0, 0.117]
    colour: [0.4, 0.42, 0.46]
    controller: {type: playback, interpolation: smooth, keyframes: [[1.2, 0, 0, 0.117, 0], [2.7, 0, 0, 0.22, 0]]}
  first: &finger
    type: soft_body
    file: tube.obj
    position: [0.045, 0, 0.112]
    orientation: [0, 0.70711, 0, 0.70711]
    cell: 0.008
    youngs_modulus: 150000
    winding: {axis: [1, 0, 0], stiffness: 2000}
    patches: [{position: [0.05, 0, -0.01], size: [0.1, 0.02, 0.001], youngs_modulus: 1500000}]
    pins: [{position: [0, 0, 0], size: [0.001, 0.02, 0.02], body: palm}]
    controller: {type: playback, interpolation: smooth, keyframes: [[0, 0], [1, 14000]]}
  second: {<<: *finger, position: [-0.0225, 0.03897, 0.112], orientation: [-0.61237, 0.35355, 0.61237, 0.35355]}
  third: {<<: *finger, position: [-0.0225, -0.03897, 0.112], orientation: [0.61237, 0.35355, -0.61237, 0.35355]}
expect:
  ball.z: {min: 0.1}
