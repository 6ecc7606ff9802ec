#pragma once

#include <wriggle/movable.h>

#include "models/parts/grip.h"
#include "models/robot/motors.h"
#include "models/robot/situation.h"

namespace wriggle::robot {

class Robot final : public Model, public Movable, public Aimed {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void changed() override { motors_.retune(); }
  void act(double period) override;
  void step(double dt) override;
  void state(State& state) override;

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

  void take_hold(std::size_t index);
  void add_channels(Site& site);
  [[nodiscard]] Situation situation() const;

  std::string urdf_;
  std::string srdf_;
  bool fixed_ = true;
  std::vector<std::pair<std::string, double>> joints_;
  std::vector<Hold> holds_;
  double ramp_time_ = 0.5;
  Surface surface_;
  Motors motors_;

  std::shared_ptr<const RobotFile> file_;
  World* world_ = nullptr;
  std::vector<Link*> links_;
  std::vector<Grip> grips_;  ///< One for each hold.
  double contact_time_ = 0;
  double slip_ = 0;
};

}  // namespace wriggle::robot
