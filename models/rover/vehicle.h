// What all vehicles share: motors, sensors and metrics.
#pragma once

#include <wriggle/goal.h>

#include "models/parts/articulated.h"
#include "models/parts/settings.h"
#include "models/rover/chassis.h"
#include "plugins/capabilities/wheeled.h"

namespace wriggle::rover {

class Vehicle : public ArticulatedModel, public Aimed, public Wheeled {
 public:
  void declare(Parameters& parameters) final;
  void build(Site& site) final;
  void changed() final;
  void act(double period) final;
  void step(double dt) final;
  void account(Totals& totals) const final { totals.work += pulled_work_; }
  void state(State& state) override;
  [[nodiscard]] bool declarative() const final { return control_ != Control::force; }
  [[nodiscard]] Pose effector(const Goal& goal) const final;
  [[nodiscard]] std::optional<RunningGear> running_gear(Site& site,
                                                        const Actuators& actuators) const final;

 protected:
  explicit Vehicle(double mass) : mass_(mass) {}

  static constexpr Quantity dimension{.unit = "m", .limits = {1e-3, 100}, .usual = {0.05, 2}};

  virtual void declare_chassis(Parameters& parameters) = 0;

  /// The first link leads. It has the given mass in all, and its bodywork the given colour.
  [[nodiscard]] virtual Chassis chassis(double mass, Colour colour) const = 0;

  [[nodiscard]] Link& link(int index) const { return *links_[index]; }

 private:
  enum class Control { sides, wheels, force };

  struct Wheel : Chassis::Wheel {
    Link* body;
    const double* command = nullptr;  ///< Null for one that runs free.

    [[nodiscard]] Axis& axis() const { return body->axes()[0]; }
  };

  /// m/s, summed over the driven wheels that touch, each weighted by its load.
  struct Rolling {
    double slipped = 0;
    double moved = 0;
  };

  void add_actuators(Site& site);
  void add_sensors(Site& site);
  void add_metrics(Site& site);
  [[nodiscard]] Rolling rolling() const;
  [[nodiscard]] double tilt() const;
  [[nodiscard]] double wheels_down() const;
  [[nodiscard]] Vec3 tip() const { return links_[0]->pose().position; }

  double mass_;
  Control control_ = Control::sides;
  double max_speed_ = 1;
  double max_acceleration_ = 2;
  double max_force_ = automatic;
  Surface surface_;
  Paint paint_{{0.93, 0.6, 0.2}};

  std::vector<Link*> links_;
  std::vector<Wheel> wheels_;
  std::vector<double> commands_;
  Vec3 pull_;

  double pulled_work_ = 0;
  Rolling rolled_;
  double time_ = 0;
  double wheel_time_ = 0;
  double max_tilt_ = 0;
  double max_wheel_load_ = 0;
};

void add_rover(Registry& registry);
void add_tracked_rover(Registry& registry);
void add_train(Registry& registry);

}  // namespace wriggle::rover
