#include "models/robot/robot.h"
#include "models/robot/urdf_reader.h"

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::robot::Robot>(
      "robot",
      "A robot from a URDF file, with a motor on each joint. A joint J has the actuator `target.J` "
      "and the sensors `angle.J`, `rate.J` and `load.J`. A link L that moves has `touch.L`.");
  registry.add<wriggle::robot::UrdfReader>("urdf", "Describes a robot's links and joints.");
}
