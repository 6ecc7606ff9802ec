# A cart swings a pole up and balances it, from nothing but a cost.
format: 1
duration: 8
models:
  cart:
    type: assembly
    position: [0, 0, 1]
    links:
      rail: {type: capsule, radius: 0.01, from: [-1.6, 0.08, 0], to: [1.6, 0.08, 0]}
      cart: {type: box, size: [0.2, 0.1, 0.1], mass: 1}
      pole: {type: capsule, radius: 0.02, from: [0, -0.08, 0], to: [0, -0.08, -0.8], mass: 0.1}
    joints:
      cart: {type: slider, parent: rail, child: cart, axis: [1, 0, 0], drive: torque, max_torque: 10}
      pole: {parent: cart, child: pole, position: [0, 0, 0], axis: [0, 1, 0], drive: none}
    controller:
      type: mpc
      horizon: 1
      rollouts: 192
      trace: [angle.cart - 0.8 * sin(angle.pole), -0.08, 1 - 0.8 * cos(angle.pole)]
      terms:
        upright: {formula: 1 + cos(angle.pole), weight: 10}
        centred: {formula: angle.cart^2, weight: 1}
        calm: {formula: rate.pole^2, weight: 0.02}
  floor: {type: plane}
measures:
  lean: {formula: 1 + cos(cart.angle.pole), reduce: max, from: 6}
expect:
  lean: {max: 0.02}
