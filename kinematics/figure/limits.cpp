#include "kinematics/figure/limits.h"

#include <algorithm>

#include "kinematics/figure/posing.h"

namespace wriggle::figure {

using posing::as_left;
using posing::beyond;

SphericalPolygon::SphericalPolygon(const Vec3& centre, const std::vector<Vec3>& corners) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    spokes_.push_back(cross(centre, corners[i]));
    edges_.push_back(normalized(cross(corners[i], corners[(i + 1) % corners.size()])));
  }
}

SwingTwist SwingTwist::of(const Vec3& turn, Side side) {
  const Quat q = kinematics::from_rotation_vector(as_left(turn, side));
  return {q * Vec3{0, 0, -1}, -2 * std::atan2(q.z, q.w)};
}

Vec3 SwingTwist::turn(Side side) const {
  const Quat swing = normalized(Quat{direction.y, -direction.x, 0, 1 - direction.z});
  return as_left(rotation_vector(swing * about_z(-twist)), side);
}

double SwingTwist::excess() const { return posing::swing_twist_excess(direction, twist); }

const SphericalPolygon& shoulder_directions() {
  // From the hip backward and round the side, overhead, across the chest and down again.
  static const SphericalPolygon reachable({0.5, 0.7, -0.4}, {{0.1, -0.15, -1},
                                                             {-0.5, -0.1, -0.85},
                                                             {-0.8, 0.3, -0.5},
                                                             {-0.45, 0.88, -0.1},
                                                             {-0.1, 0.85, 0.5},
                                                             {0.2, 0.3, 0.93},
                                                             {0.5, -0.2, 0.85},
                                                             {0.75, -0.65, 0.1},
                                                             {0.6, -0.55, -0.55}});
  return reachable;
}

double arm_excess(const Figure& figure, std::span<const double> posture, Side side) {
  double sum = std::max(0.0, posing::shoulder_excess(posture.data(), side));
  for (int i = at::elbow(side); i < at::grip(side); ++i) {
    sum += std::max(0.0, beyond(posture[i], figure.tree.variables[i].limits));
  }
  return sum;
}

std::string_view broken_limit(const Figure& figure, std::span<const double> posture) {
  for (int i = 0; i < at::count; ++i) {
    const kinematics::Variable& variable = figure.tree.variables[i];
    if (beyond(posture[i], variable.limits) > 1e-9) return variable.name;
  }
  for (const Side side : sides) {
    if (posing::shoulder_excess(posture.data(), side) > 0) {
      return side == left ? "left_shoulder" : "right_shoulder";
    }
  }
  return {};
}

}  // namespace wriggle::figure
