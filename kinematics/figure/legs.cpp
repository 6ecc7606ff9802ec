#include "kinematics/figure/legs.h"

#include <algorithm>

#include "kinematics/figure/posing.h"

namespace wriggle::figure {

Feet feet_at(const Figure& figure, const Foot& middle) {
  const auto foot = [&](Side side) {
    return Foot{
        middle.pose() *
            Vec3{0, 1.1 * std::max(figure.hip_width, 0.08 * figure.scale) * outward(side), 0},
        middle.heading};
  };
  return {foot(left), foot(right)};
}

Foot middle_of(const Feet& feet) {
  return {0.5 * (feet[left].place + feet[right].place),
          (feet[left].heading + feet[right].heading) / 2};
}

Feet feet_of(const Figure& figure, std::span<const double> posture) {
  Feet feet;
  for (const Side side : sides) {
    const Pose ankle = figure.pose_of(posture, figure.legs[side].foot);
    feet[side] = {ankle.position - Vec3{0, 0, figure.ankle_height},
                  kinematics::nearest_turn(heading_of(ankle.orientation), posture[at::heading])};
  }
  return feet;
}

Ankles ankles_of(const Figure& figure, const Feet& feet) {
  const Pose up{{0, 0, figure.ankle_height}};
  return {up * feet[left].pose(), up * feet[right].pose()};
}

double standing_height(const Figure& figure, std::span<const double> posture,
                       const Ankles& ankles) {
  return posing::standing_height(figure, posture.data(), ankles);
}

bool plant(const Figure& figure, const Ankles& ankles, std::span<double> posture) {
  return posing::plant(figure, ankles, posture.data());
}

Support::Support(const Figure& figure, std::span<const Foot> feet) {
  std::vector<Vec3> corners;
  for (const Foot& foot : feet) {
    for (const double x : {figure.sole.min, figure.sole.max}) {
      for (const double y : {-figure.sole_width, figure.sole_width}) {
        corners.push_back(foot.pose() * Vec3{x, y, 0});
      }
    }
  }
  for (const Vec3& from : corners) {
    for (const Vec3& to : corners) {
      const double length = std::hypot(to.x - from.x, to.y - from.y);
      if (length < 1e-9) continue;
      Vec3 edge = Vec3{from.y - to.y, to.x - from.x, 0} / length;
      edge.z = -dot(edge, from);
      const auto inside = [&](const Vec3& p) { return dot(edge, {p.x, p.y, 1}) > -1e-9; };
      if (std::ranges::all_of(corners, inside)) edges_.push_back(edge);
    }
  }
}

double Support::margin(const Vec3& point) const {
  double least = unlimited;
  for (const Vec3& edge : edges_) least = std::min(least, dot(edge, {point.x, point.y, 1}));
  return least;
}

}  // namespace wriggle::figure
