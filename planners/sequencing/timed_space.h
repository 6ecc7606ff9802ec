// An arm's configurations in time, while the rest of the body follows its dominant motion and other
// things move as they will.
#pragma once

#include "kinematics/figure/posture_space.h"
#include "planners/sequencing/script.h"

namespace wriggle::sequencing {

/// How the other bodies of a scene are going to move.
struct Forecast {
  std::vector<std::size_t> moving{};
  Clip poses{};  ///< As `Allowances::moving` asks for them.

  /// Runs the model on for `duration`.
  static Forecast of(ForwardModel& model, const PlanningScene& scene, double duration);
  [[nodiscard]] Vec3 place_of(const PlanningScene& scene, std::size_t thing, double time) const;
};

/// The coordinates are what is added to the shoulder, the elbow and the wrist, and then time.
class TimedSpace final : public PostureSpace {
 public:
  static constexpr int time = 7;

  /// The forecast must outlive it.
  TimedSpace(const PlanningScene& scene, const Forecast& forecast, Side arm, double duration,
             double speed, Allowances allowances);

  bool state_of(View configuration, std::span<double> state) const override;
  [[nodiscard]] bool valid_in_steps(View from, View to, std::size_t steps) override;
  [[nodiscard]] std::vector<Vec3> markers(View configuration) const override;

 private:
  std::shared_ptr<const Clip> clip_;
  const Forecast& forecast_;
  Side arm_;
  double speed_;
  mutable Posture sampled_;
};

}  // namespace wriggle::sequencing
