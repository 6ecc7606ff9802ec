#include "kinematics/figure/legs.h"

#include <algorithm>

namespace wriggle::figure {
namespace {

Pose pelvis_pose(std::span<const double> posture) {
  return {
      three(posture, at::root),
      about_z(posture[at::heading]) * kinematics::from_rotation_vector(three(posture, at::pelvis))};
}

}  // namespace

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
  const double reach = 0.9985 * (figure.thigh + figure.shin);
  const double softness = 0.01 * figure.scale;
  const Pose pelvis = pelvis_pose(posture);
  std::array<double, 2> heights{};
  for (const Side side : sides) {
    const Vec3 way = pelvis * Vec3{0, figure.hip_width * outward(side), 0} - ankles[side].position;
    heights[side] =
        pelvis.position.z - way.z + std::sqrt(reach * reach - way.x * way.x - way.y * way.y);
  }
  const double apart = heights[left] - heights[right];
  return (heights[left] + heights[right] - std::sqrt(apart * apart + softness * softness)) / 2;
}

bool plant(const Figure& figure, const Ankles& ankles, std::span<double> posture) {
  const Pose pelvis_from_world = inverse(pelvis_pose(posture));
  const double a = figure.thigh;
  const double b = figure.shin;
  bool reached = true;
  for (const Side side : sides) {
    const Pose foot = pelvis_from_world * ankles[side];
    const Vec3 way = foot.position - Vec3{0, figure.hip_width * outward(side), 0};
    const double cosine = (dot(way, way) - a * a - b * b) / (2 * a * b);
    reached = reached && std::abs(cosine) <= 1;
    const double bend = std::clamp(cosine, -1.0, 1.0);
    const double sine = std::sqrt(1 - bend * bend);

    // The knee's axis is as near to the foot's own y as the line from hip to ankle allows.
    const Vec3 down = normalized(way);
    const Vec3 ahead = normalized(cross(down, foot.orientation * Vec3{0, 1, 0}));
    const double along = a + b * bend;
    const Quat thigh = facing(along * ahead - b * sine * down, -(along * down + b * sine * ahead));
    const Quat knee{0, std::sqrt((1 - bend) / 2), 0, std::sqrt((1 + bend) / 2)};
    put(posture, at::hip(side), rotation_vector(thigh));
    posture[at::knee(side)] = std::acos(bend);
    put(posture, at::ankle(side), rotation_vector(inverse(thigh * knee) * foot.orientation));
  }
  return reached;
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
