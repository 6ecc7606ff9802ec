// Kallmann's control layer: 22 coordinates that place the whole body over planted feet.
#pragma once

#include "kinematics/figure/legs.h"

namespace wriggle::figure {

using Configuration = std::vector<double>;

/// Where the coordinates are. An arm's nine are its clavicle, shoulder, elbow and wrist.
namespace layer {
inline constexpr int drop = 0;  ///< m by which the knees lower the pelvis, for a figure of 1.75 m.
inline constexpr int bend = 1;  ///< Forward, spread over the pelvis and the spine.
inline constexpr int lean = 2;  ///< To the right.
inline constexpr int twist = 3;
constexpr int arm(Side side) { return side == left ? 4 : 13; }
inline constexpr int count = 22;
inline constexpr std::array<Range, 4> trunk_limits{
    {{0, 0.5}, {-0.15, 1.4}, {-0.45, 0.45}, {-0.8, 0.8}}};
/// rad/m. A crouch tips the pelvis forward, which keeps the weight over the feet.
inline constexpr double tip_for_drop = 1.1;
}  // namespace layer

/// What a configuration leaves as it is.
struct Stance {
  Ankles ankles;
  Pose middle;  ///< Of the feet.
  double heading;
  Posture rest;  ///< What is added to the layer's own values.
};

class ControlLayer {
 public:
  /// Keeps the feet where `start` has them, and whatever else of it the layer cannot express.
  ControlLayer(const Figure& figure, const Posture& start);

  /// Upright on `feet`, with the arms and hands of `arms`.
  ControlLayer(const Figure& figure, const Feet& feet, Posture arms);

  [[nodiscard]] const Figure& figure() const { return *figure_; }
  [[nodiscard]] const Feet& feet() const { return feet_; }
  [[nodiscard]] const Stance& stance() const { return stance_; }
  [[nodiscard]] const Configuration& start() const { return start_; }

  /// Sets all but the legs. `posture` must have room.
  void pose_trunk(std::span<const double> configuration, std::span<double> posture) const;

  /// False if the legs cannot follow.
  bool pose(std::span<const double> configuration, std::span<double> posture) const {
    pose_trunk(configuration, posture);
    return plant(*figure_, stance_.ankles, posture);
  }
  [[nodiscard]] Posture posture(std::span<const double> configuration) const;

  /// Lets an arm hang, whichever way the trunk is bent.
  static void relax(Side side, std::span<double> configuration);

 private:
  const Figure* figure_;
  Feet feet_;
  Stance stance_;
  Configuration start_;
};

/// At ease.
Posture standing(const Figure& figure, const Feet& feet);

}  // namespace wriggle::figure
