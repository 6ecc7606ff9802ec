#pragma once

#include <wriggle/handling.h>
#include <wriggle/movable.h>

#include "formats/mjcf/model.h"
#include "models/parts/grip.h"
#include "models/parts/running_gear.h"
#include "models/robot/link_overrides.h"
#include "models/robot/motors.h"
#include "models/robot/planning_scene.h"
#include "models/robot/robot_file.h"

namespace wriggle::robot {

class Robot final : public ArticulatedModel,
                    public Movable,
                    public Aimed,
                    public Grasping,
                    public WheeledBody {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void placed() override;
  void changed() override { motors_.tune(); }
  void act(double period) override;
  void step(double dt) override;
  void state(State& state) override;
  [[nodiscard]] bool declarative() const override { return holds_.empty(); }
  [[nodiscard]] std::optional<Conditions> conditions() const override;

  [[nodiscard]] MotionProblem motion_problem(const Goal& goal, double clearance,
                                             Random random) const override;
  [[nodiscard]] Pose effector(const Goal& goal) const override;
  std::string offer(const Goal& goal, const Load& load, Random random,
                    const Accept& accept) const override;

 private:
  struct Hold {
    std::string link;
    std::string object;
    int frame = 0;
    Link* held = nullptr;

    void declare(Parameters& parameters);
  };

  void build_urdf(Site& site);
  void add_urdf_motors(Site& site, const TreePlan& plan);
  void build_mjcf(Site& site, const mjcf::Model& model);
  /// Throws InvalidParameter unless it is from a URDF.
  void check_plannable() const;
  [[nodiscard]] bool hangs_on_free_joints() const;
  [[nodiscard]] std::vector<double> posture() const;
  void take_hold(std::size_t index);
  void add_channels(Site& site);
  [[nodiscard]] PlanningScene planning_scene() const;

  std::string path_;
  std::string srdf_;
  std::string keyframe_;
  bool fixed_ = true;
  bool fixed_given_ = false;
  bool self_collision_ = true;
  std::vector<std::pair<std::string, double>> joints_;
  std::vector<Hold> holds_;
  double ramp_time_ = 0.5;
  Surface surface_;
  bool friction_given_ = false;
  LinkOverrides overrides_;
  Motors motors_;  ///< For a URDF, first one for each variable of its tree.

  std::shared_ptr<const RobotFile> file_;  ///< Null for MJCF.
  World* world_ = nullptr;
  std::vector<Link*> links_;
  std::deque<double> controls_;
  std::vector<Grip> grips_;  ///< One for each hold.
  double tracking_error_ = 0;
  double contact_time_ = 0;
  double slip_ = 0;
};

}  // namespace wriggle::robot
