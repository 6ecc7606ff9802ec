format: 1
models:
  arm:
    type: hydrostat
    dimensions: 2
    segments: 3
    length: 1
    controller:
      type: playback
      keyframes:
        - [0, 0, -0, 0, 0, -0, 0, 0, -0, 0]
        - [
          1, 0.06388887651188699, 0.21111249503367083, -0.15122888842568566,
          0.753853366366078, -1, -0.15122888842568566, 0.8880418338975808,
          -1, -0.15122888842568566]
seed: 1
duration: 2.5
expect:
  arm.x: {min: 0.425820, max: 0.525820}
  arm.y: {min: 0.020020, max: 0.120020}
  arm.z: {min: -0.050000, max: 0.050000}
sketch: plan.sketch
