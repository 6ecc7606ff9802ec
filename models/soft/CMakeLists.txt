# What the soft bodies share.
wriggle_library(wriggle_soft
  SOURCES carrier.cpp soft_body.cpp surroundings.cpp
  PUBLIC Wriggle::model wriggle_simd)
