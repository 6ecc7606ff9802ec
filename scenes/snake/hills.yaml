# The reference wave over hills. Passive pitch joints let the body follow the ground.
format: 1
include: [undulation.yaml]
models:
  ground: {type: terrain, size: 16, cell: 0.1, hills: {height: 0.06, wavelength: 3}}
measures:
  borne: {of: snake.touch.*, reduce: mean, from: 1}   # N; a link weighs 4.9
expect:
  snake.distance: {min: 3}
  borne: {min: 4.7, max: 5.1}
