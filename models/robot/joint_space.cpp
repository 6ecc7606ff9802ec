#include "models/robot/joint_space.h"

#include <utility>

#include "kinematics/collision/cover.h"

namespace wriggle::robot {

JointSpace::JointSpace(kinematics::JointTree tree, collision::Checker checker,
                       std::vector<int> tips)
    : tree_(std::move(tree)),
      checker_(std::move(checker)),
      tips_(std::move(tips)),
      end_(tree_.variables.size()) {
  for (const auto& [name, limits, wraps] : tree_.variables) {
    coordinates_.push_back({name, wraps ? Range{-pi, pi} : limits, wraps});
  }
  for (const kinematics::Frame& frame : tree_.frames) {
    if (frame.joint == kinematics::Frame::Joint::slider)
      coordinates_[frame.variable].weight = radians_per_metre;
  }
}

/// The values for `to` that lie on a straight line from `from`.
ConfigurationSpace::View JointSpace::unwrapped(View from, View to) {
  interpolate(from, to, 1, end_);
  return end_;
}

bool JointSpace::valid_in_steps(View from, View to, std::size_t steps) {
  return checker_.is_free_in_steps(from, unwrapped(from, to), steps);
}

bool JointSpace::valid_throughout(View from, View to) {
  return checker_.is_free_throughout(from, unwrapped(from, to));
}

std::vector<Vec3> JointSpace::markers(View configuration) const {
  const std::vector<Pose> poses = tree_.poses(configuration);
  std::vector<Vec3> points;
  points.reserve(tips_.size());
  for (const int tip : tips_) points.push_back(poses[tip].position);
  return points;
}

void JointSpace::cover(View configuration, std::vector<Ball>& balls) const {
  collision::cover(checker_.objects(), tree_.poses(configuration), balls);
}

bool JointSpace::occupied(const Ball& ball) const {
  return checker_.occupied(ball.centre, ball.radius);
}

std::vector<Coverable::Ball> JointSpace::obstacles() const {
  return collision::obstacles(checker_.objects());
}

}  // namespace wriggle::robot
