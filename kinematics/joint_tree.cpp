#include "kinematics/joint_tree.h"

#include <algorithm>
#include <array>

namespace wriggle::kinematics {
namespace {

Vec3 three_from(std::span<const double> values, int first) {
  return {values[first], values[first + 1], values[first + 2]};
}

/// The spin, in the turned frame, when its rotation vector `v` changes at `rate`: the right
/// Jacobian of SO(3).
Vec3 spin_of(const Vec3& v, const Vec3& rate) {
  const double angle = norm(v);
  if (angle < 1e-5) return rate - 0.5 * cross(v, rate);
  return rate - (1 - std::cos(angle)) / (angle * angle) * cross(v, rate) +
         (angle - std::sin(angle)) / (angle * angle * angle) * cross(v, cross(v, rate));
}

}  // namespace

Quat facing(const Vec3& x, const Vec3& z) {
  const Vec3 a = normalized(x);
  const Vec3 b = normalized(cross(z, a));
  const Vec3 c = cross(a, b);
  // Each of these is the quaternion times one of its own parts. The largest is the most exact.
  const std::array candidates{Quat{1 + a.x - b.y - c.z, a.y + b.x, a.z + c.x, b.z - c.y},
                              Quat{a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y, c.x - a.z},
                              Quat{a.z + c.x, b.z + c.y, 1 - a.x - b.y + c.z, a.y - b.x},
                              Quat{b.z - c.y, c.x - a.z, a.y - b.x, 1 + a.x + b.y + c.z}};
  const std::array sizes{candidates[0].x, candidates[1].y, candidates[2].z, candidates[3].w};
  return normalized(candidates[std::ranges::max_element(sizes) - sizes.begin()]);
}

Quat from_rotation_vector(const Vec3& vector) {
  // Most turns are small, and there a series is as exact as the library's sine, and far quicker.
  if (const double h = dot(vector, vector) / 4; h < 0.07) {
    const double sine =
        1 - h * (1. / 6 - h * (1. / 120 - h * (1. / 5040 - h * (1. / 362880 - h / 39916800))));
    const Vec3 part = sine / 2 * vector;
    return {part.x, part.y, part.z, std::sqrt(1 - dot(part, part))};
  }
  const double angle = norm(vector);
  return rotation(vector / angle, angle);
}

Pose Frame::parent_from_frame(std::span<const double> values) const {
  const auto& [position, orientation] = parent_from_joint;
  switch (joint) {
    case Joint::hinge:
      return {position, orientation * rotation(axis, gain * values[variable] + offset)};
    case Joint::slider:
      return {parent_from_joint * ((gain * values[variable] + offset) * axis), orientation};
    case Joint::ball:
      return {position, orientation * from_rotation_vector(three_from(values, variable))};
    default:
      return parent_from_joint;
  }
}

int JointTree::find_variable(std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  return found == variables.end() ? -1 : static_cast<int>(found - variables.begin());
}

bool JointTree::descends(int frame, int ancestor) const {
  while (frame > ancestor) frame = frames[frame].parent;
  return frame == ancestor;
}

std::vector<Pose> JointTree::poses(std::span<const double> values) const {
  std::vector<Pose> result;
  result.reserve(frames.size());
  for (const Frame& frame : frames) {
    const Pose local = frame.parent_from_frame(values);
    result.push_back(frame.parent < 0 ? local : result[frame.parent] * local);
  }
  return result;
}

std::vector<Twist> JointTree::jacobian(std::span<const double> values, std::span<const Pose> poses,
                                       int frame, const Vec3& point) const {
  std::vector<Twist> columns(variables.size());
  for (int at = frame; at >= 0; at = frames[at].parent) {
    const Frame& above = frames[at];
    const auto turn = [&](int variable, const Vec3& local_spin) {
      const Vec3 spin = poses[at].orientation * local_spin;
      columns[variable].linear += cross(spin, point - poses[at].position);
      columns[variable].angular += spin;
    };
    if (above.joint == Frame::Joint::hinge) {
      turn(above.variable, above.gain * above.axis);
    } else if (above.joint == Frame::Joint::slider) {
      columns[above.variable].linear += poses[at].orientation * (above.gain * above.axis);
    } else if (above.joint == Frame::Joint::ball) {
      for (int axis = 0; axis < 3; ++axis) {
        Vec3 rate;
        rate[axis] = 1;
        turn(above.variable + axis, spin_of(three_from(values, above.variable), rate));
      }
    }
  }
  return columns;
}

JointTree JointTree::restricted(std::span<const int> kept, std::span<const double> values) const {
  JointTree result{.frames = frames};
  for (const int variable : kept) result.variables.push_back(variables[variable]);
  for (Frame& frame : result.frames) {
    const auto found = std::ranges::find(kept, frame.variable);
    if (found != kept.end()) {
      frame.variable = static_cast<int>(found - kept.begin());
    } else {
      frame = {frame.name, frame.parent, frame.parent_from_frame(values)};
    }
  }
  return result;
}

}  // namespace wriggle::kinematics
