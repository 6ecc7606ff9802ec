# The paper's own way: a vehicle of masses and connectors on a rigid agglomerate of balls, drawn by a
# target's direct force. Stiff connectors make three axles, and soft ones join them.
format: 1
duration: 14
world: {engine: bullet}
models:
  ground:
    {type: ball_terrain, rigid: true, wheel_radius: 0.18, size: [7, 3], seed: 4,
     hills: {height: 0.3, wavelength: 3}}
  vehicle:
    type: masses
    position: [-2.4, 0, 0]
    rest_on: ground
    balls:
      front_top: &top {position: [0.5, 0, 0.4], mass: 1}
      front_left: &wheel {position: [0.5, 0.35, 0.18], radius: 0.18, mass: 2, colour: [0.3, 0.32, 0.36]}
      front_right: {<<: *wheel, position: [0.5, -0.35, 0.18]}
      middle_left: {<<: *wheel, position: [0, 0.35, 0.18]}
      middle_right: {<<: *wheel, position: [0, -0.35, 0.18]}
      rear_left: {<<: *wheel, position: [-0.5, 0.35, 0.18]}
      rear_right: {<<: *wheel, position: [-0.5, -0.35, 0.18]}
      middle_top: {<<: *top, position: [0, 0, 0.4]}
      rear_top: {<<: *top, position: [-0.5, 0, 0.4]}
    connectors:
      - {among: front_*}
      - {among: middle_*}
      - {among: rear_*}
      - {among: [front_*, middle_*], stiffness: 2000, damping: 30}
      - {among: [middle_*, rear_*], stiffness: 2000, damping: 30}
    controller: {type: physical_target, targets: [[2.5, 0]], max_force: 120, stiffness: 400, damping: 200}
expect:
  vehicle.tip_x: {min: 2.3, max: 2.7}
  vehicle.deformation: {max: 0}
