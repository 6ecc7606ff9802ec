format: 1
duration: 4
world: {engine: bullet}
models:
  ground: {type: plane}
  hopper:
    type: @NAME@
    rest_on: ground
    controller: {type: serpenoid, amplitude: 0.04, frequency: 3}
expect:
  hopper.flight: {min: 1}
  hopper.z: {min: 0.15, always: true}
