# A quadruped trots after a target, by correcting a gait that knows only straight ahead. Drag the target.
format: 1
duration: 10
variables: {way: 2, far: 2.5}
draw:
  variables.way: {uniform: [-3.1416, 3.1416]}
  variables.far: {uniform: [1.5, 3]}
models:
  ground: {type: plane}
  target:
    type: sphere
    radius: 0.06
    position: [=far * cos(way), =far * sin(way), 0.3]
    solid: false
    controller: {type: constant, actuators: target.turn}
  dog:
    type: robot
    file: ../robot/urdf/dog.urdf
    fixed: false
    self_collision: false
    rest_on: ground
    stiffness: 80
    damping: 2
    joints: {front_left_hip: 0.8, front_right_hip: 0.8, hind_left_hip: 0.8, hind_right_hip: 0.8,
             front_left_knee: -1.6, front_right_knee: -1.6, hind_left_knee: -1.6, hind_right_knee: -1.6}
    sensors:
      imu: {type: orientation, link: trunk}
    controllers:
      trot:
        type: cpg   # roll, hip and knee: front left, front right, hind left, hind right
        frequency: 3
        rise: 0.15
        amplitude: [0, 0.1, 0.25]
        offset: [0.1, 0.85, -1.6, -0.1, 0.85, -1.6]
        phase: [0, 0, 1.57, 0, =pi, =1.57+pi, 0, =pi, =1.57+pi, 0, 0, 1.57]
      mpc:
        type: mpc
        add: true
        rate: 20
        horizon: 0.4
        knots: 3
        scale: 0.35
        rollouts: 64
        spread: 0.5
        terms:
          near: {formula: sqrt((x - target.x)^2 + (y - target.y)^2), weight: 10}
          facing: {formula: "(1 - cos(yaw.imu - atan2(target.y - y, target.x - x))) * min(1, (x - target.x)^2 + (y - target.y)^2)", weight: 3}
          level: {formula: roll.imu^2 + pitch.imu^2, weight: 20}
          tall: {formula: (z - 0.27)^2, weight: 100}
measures:
  nearest: {formula: sqrt((dog.x - target.x)^2 + (dog.y - target.y)^2), reduce: min}
  tilt: {of: [dog.roll.imu, dog.pitch.imu], abs: true, reduce: max}
expect:
  nearest: {max: 0.2}
  tilt: {max: 0.5}
