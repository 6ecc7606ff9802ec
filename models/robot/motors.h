// The motors of a robot: what its file says of each joint, under what the scene says.
#pragma once

#include <deque>
#include <optional>

#include "models/parts/articulated.h"

namespace wriggle::robot {

struct Motor {
  ArticulatedModel::Joint joint;
  /// If not, only a pattern that names it gives it a drive, and the robot's own keys pass it by.
  bool actuated = true;
  Drive drive = Drive::position;
  double rated_force = unlimited;
  double rated_speed = unlimited;
  /// Set where the file's own actuators drive it. They have these gains, if they are one servo.
  std::optional<Axis::Drive> own{};
  double armature = 0;
  double dry_friction = 0;
};

class Motors {
 public:
  /// The keys for all joints, and `motors`.
  void declare(Parameters& parameters);

  /// Gives it the scene's drive, if there is one for it, in place of the file's.
  Motor& add(Motor motor);

  /// Once all are added. Throws InvalidParameter for a setting that would have no effect.
  void check() const;

  /// Writes the settings to the joints.
  void tune() const;

  /// The speed for which a motion is to be planned.
  [[nodiscard]] double top_speed(const Motor& motor) const;

  std::deque<Motor> all;

 private:
  /// What is `automatic` is left as it was.
  struct Settings {
    std::string name;
    std::optional<Drive> drive;
    std::optional<bool> feedforward;
    double stiffness = automatic;
    double damping = automatic;
    double max_torque = automatic;
    double max_speed = automatic;
    double no_load_speed = automatic;
    double armature = automatic;
    double dry_friction = automatic;

    void declare(Parameters& parameters);
    [[nodiscard]] bool has_gains() const { return !std::isnan(stiffness) || !std::isnan(damping); }
  };

  [[nodiscard]] Settings settings_for(const Motor& motor) const;

  Settings common_;
  std::vector<Settings> patterns_;
};

/// For each link of a tree: a force for its joint that holds all beyond it in any posture.
std::vector<double> holding_forces(const TreePlan& tree);

}  // namespace wriggle::robot
