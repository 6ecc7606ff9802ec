# A sheet falls on a table, and hangs over its edges.
format: 1
duration: 3
models:
  floor: {type: plane}
  table: {type: box, size: [0.6, 0.5, 0.5], position: [0, 0, 0.25], heading: 0.3, colour: [0.6, 0.45, 0.3]}
  sheet: {type: cloth, size: [1, 1], position: [0, 0, 0.56]}
expect:
  sheet.z: {min: 0.36, max: 0.46}
  sheet.area: {min: 0.99, max: 1.02}
  sheet.distance: {max: 0.02}
