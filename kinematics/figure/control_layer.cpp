#include "kinematics/figure/control_layer.h"

#include <algorithm>
#include <utility>

#include "kinematics/figure/limits.h"

namespace wriggle::figure {
namespace {

/// rad/m. A crouch tips the pelvis forward, which keeps the weight over the feet.
constexpr double tip_for_drop = 1.1;

}  // namespace

ControlLayer::ControlLayer(const Figure& figure, const Feet& feet, Posture arms)
    : figure_(&figure),
      feet_(feet),
      ankles_(ankles_of(figure, feet)),
      world_from_stance_(middle_of(feet).pose()),
      rest_(std::move(arms)),
      start_(layer::count) {
  for (const Side side : sides) {
    std::copy_n(&rest_[at::clavicle(side)], 9, &start_[layer::arm(side)]);
  }
  std::fill_n(rest_.begin(), at::clavicle(left), 0);
}

ControlLayer::ControlLayer(const Figure& figure, const Posture& start)
    : ControlLayer(figure, feet_of(figure, start), start) {
  const Vec3 spine = three(start, at::spine);
  const std::array trunk{(start[at::pelvis + 1] - 3 * spine.y) / tip_for_drop, 6 * spine.y,
                         3 * spine.x, 3 * spine.z};
  for (std::size_t i = 0; i < trunk.size(); ++i) {
    start_[i] = std::clamp(trunk[i], layer::trunk_limits[i].min, layer::trunk_limits[i].max);
  }
  for (const Side side : sides) ankles_[side] = figure.pose_of(start, figure.legs[side].foot);
  // The pelvis's height follows from the rest, so it takes a second pass.
  for (int pass = 0; pass < 2; ++pass) {
    const Posture own = posture(start_);
    for (int i = 0; i < at::clavicle(left); ++i) rest_[i] += start[i] - own[i];
  }
}

void ControlLayer::pose_trunk(std::span<const double> configuration,
                              std::span<double> posture) const {
  const double drop = configuration[layer::drop];
  const double bend = configuration[layer::bend];
  const double lean = configuration[layer::lean];
  const double twist = configuration[layer::twist];

  // The hips go back, and aside, as the trunk goes forward or to the other side.
  const double back = 0.2 * std::sin(0.75 * bend + tip_for_drop * drop) + 0.14 * drop - 0.03;
  put(posture, at::root, world_from_stance_ * (figure_->scale * Vec3{-back, 0.08 * lean, 0}));
  posture[at::heading] = (feet_[left].heading + feet_[right].heading) / 2;
  put(posture, at::pelvis, {0, bend / 2 + tip_for_drop * drop, 0});
  for (int i = 0; i < 3; ++i) put(posture, at::spine + 3 * i, {lean / 3, bend / 6, twist / 3});
  put(posture, at::neck, {-0.4 * lean, -0.3 * (bend + drop), 0.2 * twist});
  for (int i = 0; i < at::clavicle(left); ++i) posture[i] += i == at::root + 2 ? 0 : rest_[i];
  posture[at::root + 2] =
      standing_height(*figure_, posture, ankles_) - figure_->scale * drop + rest_[at::root + 2];
  for (const Side side : sides) {
    std::copy_n(&configuration[layer::arm(side)], 9, &posture[at::clavicle(side)]);
    posture[at::grip(side)] = rest_[at::grip(side)];
  }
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
