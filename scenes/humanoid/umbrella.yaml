# The walk is dominant. Only the arm is planned, in time, to get an umbrella between two posts.
# For a captured walk, set `walk: null` and `motion: FILE.bvh`.
format: 1
duration: 6
models:
  ground: {type: plane}
  person:
    type: humanoid
    walk: {distance: 4}
    joints:
      {right_shoulder_x: -0.15, right_shoulder_y: -0.25, right_shoulder_z: 0, right_elbow: 1.4,
       right_wrist_x: 0, right_wrist_y: 0.08, right_wrist_z: -0.15, right_grip: 1.3}
    carries:
      right:
        - {type: capsule, radius: 0.01, length: 0.95, position: [0, 0, 0.4], colour: [0.2, 0.17, 0.16]}
        - {type: cone, radius: 0.42, length: 0.16, position: [0, 0, 0.86], colour: [0.75, 0.22, 0.2]}
  right_post: {type: cylinder, radius: 0.05, length: 2.6, position: [1.6, -0.55, 1.3]}
  left_post: {type: cylinder, radius: 0.05, length: 2.6, position: [1.6, 0.55, 1.3]}
plan:
  model: person
  planner: {type: spacetime_rrt}
expect:
  person.advance: {min: 3.95, max: 4.05}
  plan.solved: {min: 1}
