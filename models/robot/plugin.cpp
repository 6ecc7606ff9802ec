#include "models/robot/readers.h"
#include "models/robot/robot.h"

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::robot::Robot>(
      "robot",
      "A robot from a URDF or an MJCF file. A joint J has the sensors `angle.J`, `rate.J` and "
      "`load.J`, and a link L that moves has `touch.L`. The actuators `target.NAME` are a motor on "
      "each joint of a URDF, and an MJCF file's own.");
  registry.add<wriggle::robot::MjcfReader>(
      "mjcf", "Describes a MuJoCo model's links, joints and actuators.");
  registry.add<wriggle::robot::UrdfReader>("urdf", "Describes a robot's links and joints.");
}
