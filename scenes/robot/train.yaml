# A net learns to correct a trot, from an IMU and the joints, over rocks of 2 to 6 cm. Each trial
# has other rocks, friction, load, motors, noise, delay and a shove.
format: 1
duration: 6
world: {rate: 200}
variables: {pace: 3.5, swing: 0.16, flex: 0.3, lead: 1.6, splay: 0.25, hip: 0.9, knee: -1.7}
models:
  ground:
    type: terrain
    size: [8, 3]
    position: [3, 0, 0]
    cell: 0.025
    rocks: {count: 500, radius: [0.05, 0.15], height: 0.4}
    clear: [[-3, 0, 0.4]]
  dog:
    type: robot
    file: urdf/dog.urdf
    fixed: false
    self_collision: false
    rest_on: ground
    joints: {front_left_hip: 0.8, front_right_hip: 0.8, hind_left_hip: 0.8, hind_right_hip: 0.8,
             front_left_knee: -1.6, front_right_knee: -1.6, hind_left_knee: -1.6, hind_right_knee: -1.6}
    stiffness: 80
    damping: 2
    motors: {"*": {armature: 0.008, dry_friction: 0.15}}
    sensors:
      imu: {type: orientation, link: trunk}
      gyro: {type: spin, link: trunk}
    controllers:
      trot:
        type: cpg   # roll, hip and knee: front left, front right, hind left, hind right
        rate: 50
        frequency: =pace
        rise: 0.15
        amplitude: [0, =swing, =flex]
        offset: [=splay, =hip, =knee, =-splay, =hip, =knee]
        phase: [0, 0, =lead, 0, =pi, =lead+pi, 0, =pi, =lead+pi, 0, 0, =lead]
      net:
        type: mlp
        add: true
        rate: 50
        sensors: ["*.imu", "*.gyro", angle.*]
        clock: =pace
        scale: 0.3
channels:
  dog.*.imu: {noise: 0.01}
  dog.*.gyro: {noise: 0.1}
  dog.angle.*: {noise: 0.005}
  dog.target.*: {delay: 0.01}
events:
  - {at: 3, push: {body: dog.trunk, force: [0, 0, 0], for: 0.1}}
draw:
  models.ground.friction: {uniform: [0.5, 1]}
  models.dog.links.trunk.added_mass: {uniform: [-0.5, 2]}
  models.dog.stiffness: {uniform: [65, 105]}
  models.dog.damping: {uniform: [1.5, 2.5]}
  models.dog.motors.*.armature: {uniform: [0.003, 0.015]}
  models.dog.motors.*.dry_friction: {uniform: [0, 0.4]}
  channels.dog.target.*.delay: {uniform: [0, 0.02]}
  events.0.at: {uniform: [1, 5]}
  events.0.push.force: {uniform: [[-40, -40, 0], [40, 40, 0]]}
measures:
  speed: {of: dog.advance, derivative: true, reduce: mean, from: 1}
  tilt: {of: [dog.roll.imu, dog.pitch.imu], reduce: rms, cutoff: {min: -0.8, max: 0.8}}
  veer: {of: dog.yaw.imu, reduce: rms}
evolve:
  genes:
    models.dog.controllers.net.weights: [-1, 1]
    variables.pace: [1, 6]
    variables.swing: [0, 1]
    variables.flex: [0, 1.5]
    variables.lead: [0, 6]
    variables.splay: [-1, 1]
    variables.hip: [0, 2]
    variables.knee: [-2.7, -0.7]
  # It aims a little above 0.7 m/s, since the other terms hold it back.
  fitness: time * exp(-3 * abs(speed - 0.75) - 2 * tilt - veer / 2)
  optimizer: {type: openai_es, population: 64, generations: 240, spread: 0.01, step: 0.003, decay: 0.3}
  finalists: 3
  audits: 1
  held_out: 100
expect:
  evolve.best.held_out.falls: {max: 5}
  evolve.best.metrics.speed: {min: 0.55}
