#include "kinematics/limb.h"

#include <algorithm>

namespace wriggle::kinematics {
namespace {

constexpr double slack = 1e-10;  // How far axes may miss each other, and a pose lie out of reach.

Vec3 across(const Vec3& v, const Vec3& axis) { return v - dot(v, axis) * axis; }

Vec3 any_normal(const Vec3& axis) {
  return normalized(across(std::abs(axis.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, axis));
}

/// The turn about `axis` that takes `from` nearest to `to`.
double angle_about(const Vec3& axis, const Vec3& from, const Vec3& to) {
  const Vec3 a = across(from, axis);
  const Vec3 b = across(to, axis);
  return std::atan2(dot(axis, cross(a, b)), dot(a, b));
}

/// One of the two turns about `axis` after which `dot(turned, onto)` is `wanted`.
std::optional<double> angle_for_dot(const Vec3& axis, const Vec3& turned, const Vec3& onto,
                                    double wanted, bool other_way) {
  const double amplitude = norm(across(turned, axis)) * norm(across(onto, axis));
  const double rest = wanted - dot(turned, axis) * dot(onto, axis);
  if (std::abs(rest) > amplitude + slack) return std::nullopt;
  const double spread = amplitude == 0 ? 0 : std::acos(std::clamp(rest / amplitude, -1.0, 1.0));
  return angle_about(axis, turned, onto) + (other_way ? -spread : spread);
}

/// A rotation that takes the unit vector `from` to `to`, accurate even when they are opposed.
Quat aligning(const Vec3& from, const Vec3& to) {
  const Vec3 normal = across(cross(from, to), from);
  const Vec3 axis = norm(normal) < 1e-14 ? any_normal(from) : normalized(normal);
  return rotation(axis, angle_about(axis, from, to));
}

/// One degree of freedom at rest, in the base's frame.
struct Line {
  Vec3 point;
  Vec3 axis;
  int frame;
  int variable;
};

std::optional<Vec3> meeting_point(std::span<const Line, 3> lines) {
  const Vec3 normal = cross(lines[0].axis, lines[1].axis);
  if (norm(normal) < 1e-3 || norm(cross(lines[1].axis, lines[2].axis)) < 1e-3) return std::nullopt;
  const double along = dot(cross(lines[1].point - lines[0].point, lines[1].axis), normal);
  const Vec3 point = lines[0].point + along / dot(normal, normal) * lines[0].axis;
  for (const Line& line : lines) {
    if (norm(across(point - line.point, line.axis)) > slack) return std::nullopt;
  }
  return point;
}

}  // namespace

Quat Limb::Sphere::turn(const double* angles) const {
  if (ball) {
    return from_rotation_vector(angles[0] * axes[0] + angles[1] * axes[1] + angles[2] * axes[2]);
  }
  return rotation(axes[0], angles[0]) * rotation(axes[1], angles[1]) * rotation(axes[2], angles[2]);
}

bool Limb::Sphere::split(const Quat& turn, bool other_way, double* angles) const {
  if (ball) {
    for (int i = 0; i < 3; ++i) angles[i] = dot(rotation_vector(turn), axes[i]);
    return !other_way;
  }
  // The second and third axes keep the angle between them, which gives the first turn. Each later
  // turn takes up what is left, so the result stays exact in gimbal lock.
  const Vec3 last = turn * axes[2];
  const auto first = angle_for_dot(axes[0], axes[1], last, dot(axes[1], axes[2]), other_way);
  if (!first) return false;
  angles[0] = *first;
  Quat rest = rotation(axes[0], -angles[0]) * turn;
  angles[1] = angle_about(axes[1], axes[2], rest * axes[2]);
  rest = rotation(axes[1], -angles[1]) * rest;
  angles[2] = angle_about(axes[2], axes[1], rest * axes[1]);
  return true;
}

std::optional<Limb> Limb::find(const JointTree& tree, int tip, const Vec3& pole) {
  // Walk up from the tip, gathering the axes in its frame.
  const std::vector<double> zeros(tree.variables.size());
  std::vector<Line> lines;
  Pose tip_from_frame;
  Limb limb;
  for (limb.base_ = tip; lines.size() < 7; limb.base_ = tree.frames[limb.base_].parent) {
    if (limb.base_ < 0) return std::nullopt;
    const Frame& frame = tree.frames[limb.base_];
    if (frame.joint == Frame::Joint::slider || frame.gain != 1 || frame.offset != 0) {
      return std::nullopt;
    }
    for (int i = frame.variable_count() - 1; i >= 0; --i) {
      Vec3 axis = frame.joint == Frame::Joint::ball ? Vec3{} : frame.axis;
      if (frame.joint == Frame::Joint::ball) axis[i] = 1;
      lines.insert(lines.begin(), {tip_from_frame.position, tip_from_frame.orientation * axis,
                                   limb.base_, frame.variable + i});
    }
    tip_from_frame = tip_from_frame * inverse(frame.parent_from_frame(zeros));
  }
  if (lines.size() != 7 || tree.frames[lines[3].frame].joint != Frame::Joint::hinge) {
    return std::nullopt;
  }
  limb.base_from_resting_tip_ = inverse(tip_from_frame);
  for (std::size_t i = 0; i < 7; ++i) {
    lines[i].point = limb.base_from_resting_tip_ * lines[i].point;
    lines[i].axis = limb.base_from_resting_tip_.orientation * lines[i].axis;
    limb.variables_[i] = lines[i].variable;
    limb.limits_[i] = tree.variables[lines[i].variable].limits;
  }

  for (auto [sphere, first] : {std::pair(&limb.shoulder_, 0), {&limb.wrist_, 4}}) {
    const std::span<const Line, 3> three(&lines[first], 3);
    const std::optional<Vec3> centre = meeting_point(three);
    if (!centre || norm(across(*centre - lines[3].point, lines[3].axis)) < 1e-6)
      return std::nullopt;
    *sphere = {
        *centre, {three[0].axis, three[1].axis, three[2].axis}, three[0].frame == three[2].frame};
  }
  limb.elbow_point_ = lines[3].point;
  limb.elbow_axis_ = lines[3].axis;
  limb.straight_ = angle_about(limb.elbow_axis_, limb.wrist_.centre - limb.elbow_point_,
                               limb.elbow_point_ - limb.shoulder_.centre);
  limb.pole_ = normalized(pole);
  return limb;
}

/// From the shoulder to the wrist, with only the elbow turned.
Vec3 Limb::bent_wrist(double elbow) const {
  return elbow_point_ + rotation(elbow_axis_, elbow) * (wrist_.centre - elbow_point_) -
         shoulder_.centre;
}

/// Where the elbow points. Its axis tells this even when the limb is straight.
Vec3 Limb::elbow_direction(const Vec3& reach, double elbow) const {
  return (std::sin(elbow - straight_) < 0 ? -1.0 : 1.0) * cross(reach, elbow_axis_);
}

Vec3 Limb::zero_swivel(const Vec3& direction) const {
  const Vec3 sideways = across(pole_, direction);
  return norm(sideways) < 1e-9 ? any_normal(direction) : sideways;
}

std::optional<Limb::Angles> Limb::solve(const Pose& base_from_tip, const Posture& posture) const {
  const Pose motion = base_from_tip * inverse(base_from_resting_tip_);
  const Vec3 reach = motion * wrist_.centre - shoulder_.centre;
  if (norm(reach) < slack) return std::nullopt;

  // The elbow alone sets the distance from shoulder to wrist.
  const Vec3 upper = elbow_point_ - shoulder_.centre;
  const Vec3 lower = wrist_.centre - elbow_point_;
  const double wanted = (dot(reach, reach) - dot(upper, upper) - dot(lower, lower)) / 2;
  const auto elbow = angle_for_dot(elbow_axis_, lower, upper, wanted, (posture.branch & 1U) != 0);
  if (!elbow) return std::nullopt;

  // The shoulder aims the bent limb at the wrist's place and swivels it about that line.
  const Vec3 bent = normalized(bent_wrist(*elbow));
  const Vec3 direction = normalized(reach);
  const Quat aim = aligning(bent, direction);
  const double to_zero =
      angle_about(direction, aim * elbow_direction(bent, *elbow), zero_swivel(direction));
  const Quat shoulder = rotation(direction, to_zero + posture.swivel) * aim;

  // The wrist supplies the rest of the orientation.
  const Quat wrist = inverse(shoulder * rotation(elbow_axis_, *elbow)) * motion.orientation;
  Angles angles{};
  angles[3] = *elbow;
  if (!shoulder_.split(shoulder, (posture.branch & 2U) != 0, &angles[0]) ||
      !wrist_.split(wrist, (posture.branch & 4U) != 0, &angles[4])) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < 7; ++i) {
    if ((i < 3 && shoulder_.ball) || (i > 3 && wrist_.ball)) continue;
    const Range& limits = limits_[i];
    angles[i] = nearest_turn(angles[i], limits.bounded() ? (limits.min + limits.max) / 2 : 0);
  }
  return angles;
}

std::optional<Limb::Angles> Limb::search(const Pose& base_from_tip, const Posture& preferred,
                                         const std::function<bool(const Angles&)>& accept) const {
  for (int attempt = 0; attempt < 360; ++attempt) {
    const int degrees = attempt % 2 == 0 ? -attempt / 2 : (attempt + 1) / 2;
    for (unsigned flips = 0; flips < branches; ++flips) {
      const auto angles =
          solve(base_from_tip, {preferred.swivel + degrees * pi / 180, preferred.branch ^ flips});
      if (angles && within_limits(*angles) && (!accept || accept(*angles))) return angles;
    }
  }
  return std::nullopt;
}

Limb::Posture Limb::posture_of(const Angles& angles) const {
  const Quat shoulder = shoulder_.turn(&angles[0]);
  const Vec3 bent = normalized(bent_wrist(angles[3]));
  const Vec3 direction = shoulder * bent;
  Posture best{
      angle_about(direction, zero_swivel(direction), shoulder * elbow_direction(bent, angles[3]))};
  const Pose pose = base_from_tip(angles);
  double least = unlimited;
  for (unsigned branch = 0; branch < branches; ++branch) {
    const auto solution = solve(pose, {best.swivel, branch});
    if (!solution) continue;
    double difference = 0;
    for (std::size_t i = 0; i < 7; ++i) {
      difference += std::abs(nearest_turn((*solution)[i], angles[i]) - angles[i]);
    }
    if (difference < least) best.branch = branch;
    least = std::min(least, difference);
  }
  return best;
}

Pose Limb::base_from_tip(const Angles& angles) const {
  const auto about = [](const Vec3& point, const Quat& turn) {
    return Pose{point - turn * point, turn};
  };
  return about(shoulder_.centre, shoulder_.turn(&angles[0])) *
         about(elbow_point_, rotation(elbow_axis_, angles[3])) *
         about(wrist_.centre, wrist_.turn(&angles[4])) * base_from_resting_tip_;
}

bool Limb::within_limits(const Angles& angles) const {
  return std::ranges::equal(angles, limits_, [](double angle, const Range& limits) {
    return angle >= limits.min && angle <= limits.max;
  });
}

}  // namespace wriggle::kinematics
