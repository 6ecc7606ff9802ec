# A pneumatic finger. Fibres keep it from swelling, and its stiff underside from growing, so it bends.
format: 1
duration: 2
models:
  floor: {type: plane}
  mount: {type: box, size: [0.02, 0.04, 0.14], position: [-0.011, 0, 0.07]}
  finger:
    type: soft_body
    file: tube.obj
    position: [0, 0, 0.12]
    cell: 0.007
    youngs_modulus: 150000
    winding: {axis: [1, 0, 0], stiffness: 2000}
    patches: [{position: [0.05, 0, -0.01], size: [0.1, 0.02, 0.001], youngs_modulus: 1500000}]
    pins: [{position: [0, 0, 0], size: [0.001, 0.02, 0.02]}]
    controller: {type: playback, interpolation: smooth, keyframes: [[0, 0], [1.5, 40000]]}
expect:
  finger.z: {min: 0.085, max: 0.095}
