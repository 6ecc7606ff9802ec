#include "kinematics/figure/control_layer.h"

#include <algorithm>
#include <utility>

#include "kinematics/figure/posing.h"

namespace wriggle::figure {

using layer::tip_for_drop;

ControlLayer::ControlLayer(const Figure& figure, const Feet& feet, Posture arms)
    : figure_(&figure),
      feet_(feet),
      stance_{ankles_of(figure, feet), middle_of(feet).pose(), middle_of(feet).heading,
              std::move(arms)},
      start_(layer::count) {
  for (const Side side : sides) {
    std::copy_n(&stance_.rest[at::clavicle(side)], 9, &start_[layer::arm(side)]);
  }
  std::fill_n(stance_.rest.begin(), at::clavicle(left), 0);
}

ControlLayer::ControlLayer(const Figure& figure, const Posture& start)
    : ControlLayer(figure, feet_of(figure, start), start) {
  const Vec3 spine = three(start, at::spine);
  const std::array trunk{(start[at::pelvis + 1] - 3 * spine.y) / tip_for_drop, 6 * spine.y,
                         3 * spine.x, 3 * spine.z};
  for (std::size_t i = 0; i < trunk.size(); ++i) {
    start_[i] = std::clamp(trunk[i], layer::trunk_limits[i].min, layer::trunk_limits[i].max);
  }
  for (const Side side : sides)
    stance_.ankles[side] = figure.pose_of(start, figure.legs[side].foot);
  // The pelvis's height follows from the rest, so it takes a second pass.
  for (int pass = 0; pass < 2; ++pass) {
    const Posture own = posture(start_);
    for (int i = 0; i < at::clavicle(left); ++i) stance_.rest[i] += start[i] - own[i];
  }
}

void ControlLayer::pose_trunk(std::span<const double> configuration,
                              std::span<double> posture) const {
  posing::pose_trunk(*figure_, stance_, configuration.data(), posture.data());
}

Posture ControlLayer::posture(std::span<const double> configuration) const {
  Posture result(at::count);
  pose(configuration, result);
  return result;
}

void ControlLayer::relax(Side side, std::span<double> configuration) {
  const double drop = configuration[layer::drop];
  const double forward = 0.7 * (configuration[layer::bend] + tip_for_drop * drop);
  const double aside = 0.13 + 0.5 * drop + 0.15 * std::abs(configuration[layer::bend]) +
                       std::max(0.0, outward(side) * configuration[layer::lean]) +
                       0.15 * std::abs(configuration[layer::twist]);
  const std::span arm = configuration.subspan(layer::arm(side), 9);
  std::ranges::fill(arm, 0);
  put(arm, 2,
      SwingTwist{normalized(Vec3{std::sin(forward), aside, -std::cos(forward)}), 0.2}.turn(side));
  arm[5] = 0.22 + drop;
}

Posture standing(const Figure& figure, const Feet& feet) {
  Configuration at_ease(layer::count);
  for (const Side side : sides) ControlLayer::relax(side, at_ease);
  return ControlLayer(figure, feet, Posture(at::count)).posture(at_ease);
}

}  // namespace wriggle::figure
