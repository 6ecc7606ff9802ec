find_package(Eigen3 CONFIG REQUIRED)

wriggle_library(wriggle_kinematics
  SOURCES jacobian_ik.cpp joint_tree.cpp limb.cpp
  PUBLIC Wriggle::plugin
  PRIVATE Eigen3::Eigen)

add_subdirectory(collision)
add_subdirectory(figure)
