find_package(Eigen3 CONFIG REQUIRED)

wriggle_library(wriggle_figure
  SOURCES
    blend.cpp bone_names.cpp character.cpp control_layer.cpp figure.cpp fitting.cpp legs.cpp limits.cpp posture_space.cpp
    reach_space.cpp reacher.cpp validity_checker.cpp walk.cpp
  PUBLIC wriggle_bvh wriggle_collision
  PRIVATE wriggle_text wriggle_simd Eigen3::Eigen fmt::fmt)
wriggle_lane_kernels(wriggle_figure posture_kernel.cpp)
