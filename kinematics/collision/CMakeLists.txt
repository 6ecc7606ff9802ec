wriggle_library(wriggle_collision
  SOURCES checker.cpp cover.cpp kernel.cpp motion_bound.cpp solid.cpp triangles.cpp
  PUBLIC wriggle_kinematics
  PRIVATE wriggle_convex_pieces wriggle_simd PkgConfig::WriggleBullet)
set_source_files_properties(kernel.cpp PROPERTIES COMPILE_OPTIONS -O3)

wriggle_library(wriggle_envelope SOURCES envelope.cpp PUBLIC Wriggle::plugin)
