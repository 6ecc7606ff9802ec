#pragma once

#include <wriggle/world.h>

#include "models/robot/robot_file.h"

namespace wriggle::robot {

/// A motor on each joint, and the joints' channels. A mimic joint's motor follows its leader.
class Motors {
 public:
  enum class Drive { none, position, velocity, torque };

  void declare(Parameters& parameters);

  /// `links` are the file's, and `mass` is their sum in kg.
  void build(Site& site, const RobotFile& file, std::span<Link* const> links, double mass);

  /// Brings changed parameters to the joints.
  void retune();

  void act(double period);
  void step(double dt);
  void state(State& state);

  [[nodiscard]] Drive drive() const { return drive_; }
  [[nodiscard]] double max_speed(int variable) const { return motors_[variable].max_speed; }

  /// Where each variable of the file's tree stands.
  [[nodiscard]] std::vector<double> posture() const;

 private:
  struct Motor {
    Axis* axis = nullptr;
    bool slides = false;
    int leader = -1;  ///< The motor that a mimic follows, by `gain` and `offset`.
    double gain = 1;
    double offset = 0;
    double rated_force = 0;  ///< From the file, or else from the robot's weight.
    double rated_speed = 0;
    double max_speed = 0;
  };

  void add_channels(Site& site, const kinematics::Variable& variable, std::size_t index);

  Drive drive_ = Drive::position;
  Axis::Drive settings_{
      .stiffness = automatic, .damping = automatic, .max_force = automatic, .max_speed = automatic};

  std::vector<Motor> motors_;  ///< One for each variable, then one for each mimic.
  std::vector<double> commands_;
  std::vector<double> set_points_;
  double tracking_error_ = 0;
  double elapsed_ = 0;  ///< s, since `act`
};

}  // namespace wriggle::robot
