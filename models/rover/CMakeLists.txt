wriggle_builtin(rover
  SOURCES chassis.cpp plugin.cpp rover.cpp tracked_rover.cpp train.cpp vehicle.cpp
  LINK wriggle_model_parts)
