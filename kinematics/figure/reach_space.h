// The control layer as a space to plan in (Kallmann et al., 2003).
#pragma once

#include <wriggle/movable.h>
#include <wriggle/spaces.h>

#include "kinematics/figure/control_layer.h"
#include "kinematics/figure/posture_kernel.h"
#include "kinematics/figure/posture_space.h"

namespace wriggle::figure {

/// The top speed of an unhurried reach, in this space's distance.
inline constexpr double natural_speed = 2.2;

class ReachSpace final : public PostureSpace, public Coverable, public Lifelike {
 public:
  /// Arms that are not `active` mostly hang. Throws InvalidParameter for a style that is not known.
  ReachSpace(const PlanningScene& scene, const std::array<bool, 2>& active,
             const Allowances& allowances = {});

  [[nodiscard]] const ControlLayer& layer() const { return layer_; }

  bool state_of(View configuration, std::span<double> state) const override {
    return layer_.pose(configuration, state);
  }

  /// Three samples in five stand nearly straight. The others bend and crouch, with the arms
  /// stretched the way that the body goes.
  void sample(Random& random, std::span<double> result) const override;

  /// Makes the very postures of the steps, a block at a time.
  [[nodiscard]] bool valid_in_steps(View from, View to, std::size_t steps) override;

  /// Measured on the places of the head, the hips, the elbows, the wrists and the hands.
  [[nodiscard]] double distance(View from, View to) const override;
  void embed(View configuration, std::vector<float>& features) const override;
  void prefetch(View batch) const override;

  [[nodiscard]] std::vector<Vec3> markers(View configuration) const override;
  void cover(View configuration, std::vector<Ball>& balls) const override;
  [[nodiscard]] bool occupied(const Ball& ball) const override;
  [[nodiscard]] std::vector<Ball> obstacles() const override;
  [[nodiscard]] double top_speed() const override { return natural_speed; }

 private:
  using Landmarks = std::array<float, 3UL * landmark_count>;
  struct Known {
    std::array<double, layer::count> configuration{automatic};
    Landmarks landmarks{};
  };

  [[nodiscard]] Known& slot_of(View configuration) const;
  [[nodiscard]] const Landmarks& landmarks(View configuration) const;
  void sample_arm(Side side, bool distant, Random& random, std::span<double> result) const;

  ControlLayer layer_;
  std::array<bool, 2> active_;
  std::vector<std::pair<std::size_t, Range>> style_;

  /// By a hash of the configuration, since a tree asks about the same ends again and again.
  mutable std::vector<Known> known_;
};

/// The control layer's coordinates, with the limits of the figure's joints.
std::vector<Coordinate> reach_coordinates(const Figure& figure);

/// What `Movable` asks for. `hand` is to be at the goal, unless that names joints.
MotionProblem reach_problem(const PlanningScene& scene, const Goal& goal, Side hand,
                            double clearance, Random random);

}  // namespace wriggle::figure
