# A floating robot trots under an ordinary controller, and `wriggle evolve` finds it a faster gait.
format: 1
duration: 5
models:
  ground: {type: plane}
  robot:
    type: robot
    file: urdf/quadruped.urdf
    fixed: false
    rest_on: ground
    stiffness: 30
    controller:
      type: cpg
      frequency: 1
      # Swing and lift of the front left, front right, hind left and hind right leg.
      amplitude: [0.3, 0.2]
      phase: [0, =pi/2, =pi, =-pi/2, =pi, =-pi/2, 0, =pi/2]
evolve:
  genes:
    models.robot.controller.frequency: [0.5, 2]
    models.robot.controller.amplitude: [0, 0.7]
  fitness: {robot.advance: 1}
  optimizer: {type: ga, population: 12, generations: 4}
expect:
  robot.advance: {min: 0.5}
