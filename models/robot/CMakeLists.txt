wriggle_library(wriggle_robot
  SOURCES joint_space.cpp robot_file.cpp
  PUBLIC wriggle_collision wriggle_urdf)

wriggle_builtin(robot
  SOURCES
    carry_space.cpp goal_postures.cpp gripper.cpp link_overrides.cpp mjcf_plan.cpp mjcf_reader.cpp mjcf_rig.cpp
    manoeuvres.cpp motors.cpp outline.cpp plugin.cpp reach.cpp robot.cpp planning_scene.cpp tree_plan.cpp
    urdf_reader.cpp
  LINK wriggle_mjcf wriggle_model_parts wriggle_robot wriggle_text fmt::fmt)
