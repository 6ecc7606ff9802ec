#pragma once

#include <wriggle/movable.h>

#include "models/parts/articulated.h"
#include "models/parts/grip.h"
#include "models/robot/robot_file.h"
#include "models/robot/situation.h"

namespace wriggle::robot {

class Robot final : public ArticulatedModel, public Movable, public Aimed {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void changed() override;
  void act(double period) override;
  void step(double dt) override;
  void state(State& state) override;
  [[nodiscard]] bool declarative() const override { return grips_.empty(); }

  [[nodiscard]] MotionProblem motion_problem(const Goal& goal, double clearance,
                                             Random random) const override;
  [[nodiscard]] Pose effector(const Goal& goal) const override;

 private:
  struct Hold {
    std::string link;
    std::string object;
    int frame = 0;

    void declare(Parameters& parameters);
  };

  /// One for each variable of the file's tree.
  struct Motor {
    Joint joint;
    double rated_force;  ///< From the file, or else from the robot's weight.
    double rated_speed;
  };

  void declare_motors(Parameters& parameters);
  void add_motors(Site& site);
  [[nodiscard]] std::vector<double> posture() const;
  void take_hold(std::size_t index);
  void add_channels(Site& site);
  [[nodiscard]] Situation situation() const;

  std::string urdf_;
  std::string srdf_;
  bool fixed_ = true;
  bool self_collision_ = true;
  std::vector<std::pair<std::string, double>> joints_;
  std::vector<Hold> holds_;
  double ramp_time_ = 0.5;
  Surface surface_;
  Drive drive_ = Drive::position;
  Axis::Drive servo_{
      .stiffness = automatic, .damping = automatic, .max_force = automatic, .max_speed = automatic};

  std::shared_ptr<const RobotFile> file_;
  World* world_ = nullptr;
  std::vector<Link*> links_;
  std::vector<Motor> motors_;
  std::vector<Grip> grips_;  ///< One for each hold.
  double tracking_error_ = 0;
  double contact_time_ = 0;
  double slip_ = 0;
};

}  // namespace wriggle::robot
