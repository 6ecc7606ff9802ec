#include "models/robot/carry_space.h"

#include <algorithm>
#include <utility>

#include "models/robot/joint_space.h"

namespace wriggle::robot {
namespace {

using kinematics::Limb;

constexpr std::size_t pose_size = 6;
constexpr std::size_t limb_size = std::tuple_size_v<Limb::Angles>;

double largest_change(std::span<const double> a, std::span<const double> b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

}  // namespace

CarrySpace::CarrySpace(std::vector<Hand> hands, collision::Checker checker, const Pose& start,
                       const Pose& goal)
    : hands_(std::move(hands)),
      checker_(std::move(checker)),
      start_orientation_(start.orientation) {
  constexpr std::array names{"x", "y", "z", "yaw", "pitch", "roll"};
  const std::vector<double> from = configuration_at(start);
  const std::vector<double> to = configuration_at(goal);
  for (std::size_t i = 0; i < from.size(); ++i) {
    const double room = i < 3 ? 0.6 : i < pose_size ? pi / 4 : pi / 2;
    coordinates_.push_back({i < pose_size ? names[i] : "swivel_" + std::to_string(i - pose_size),
                            {std::min(from[i], to[i]) - room, std::max(from[i], to[i]) + room},
                            false,
                            i < 3 ? radians_per_metre : 1});
  }
}

std::vector<double> CarrySpace::configuration_at(const Pose& pose) const {
  const Quat turn = pose.orientation * inverse(start_orientation_);
  const Vec3 x = turn * Vec3{1, 0, 0};
  const double yaw = std::atan2(x.y, x.x);
  const double pitch = std::atan2(-x.z, std::hypot(x.x, x.y));
  const double roll =
      rotation_vector(rotation({0, 1, 0}, -pitch) * rotation({0, 0, 1}, -yaw) * turn).x;
  std::vector<double> configuration{
      pose.position.x, pose.position.y, pose.position.z, yaw, pitch, roll};
  for (const Hand& hand : hands_) configuration.push_back(hand.start.swivel);
  return configuration;
}

Pose CarrySpace::pose_of(View configuration) const {
  const auto turn = [&](const Vec3& axis, std::size_t i) {
    return rotation(axis, configuration[i]);
  };
  return {{configuration[0], configuration[1], configuration[2]},
          turn({0, 0, 1}, 3) * turn({0, 1, 0}, 4) * turn({1, 0, 0}, 5) * start_orientation_};
}

std::vector<double> CarrySpace::joints(View configuration) const {
  const Pose object = pose_of(configuration);
  std::vector<double> values;
  for (std::size_t i = pose_size; const Hand& hand : hands_) {
    const auto angles = hand.limb.solve(hand.base_from_world * object * hand.object_from_tip,
                                        {configuration[i++], hand.start.branch});
    if (!angles || !hand.limb.within_limits(*angles)) return {};
    values.insert(values.end(), angles->begin(), angles->end());
  }
  return values;
}

bool CarrySpace::keeps_grips(View joints, const Pose& object) const {
  constexpr double slack = 1e-4;  // m, at the hand and a lever's length from it
  for (std::size_t i = 0; i < hands_.size(); ++i) {
    const Hand& hand = hands_[i];
    Limb::Angles angles{};
    std::ranges::copy(joints.subspan(i * limb_size, limb_size), angles.begin());
    const Pose error = inverse(hand.base_from_world * object * hand.object_from_tip) *
                       hand.limb.base_from_tip(angles);
    const double turn = norm(rotation_vector(error.orientation));
    if (norm(error.position) + turn / radians_per_metre > slack) return false;
  }
  return true;
}

bool CarrySpace::follow(View from, View to, std::vector<std::vector<double>>& waypoints) const {
  std::vector<double> end = joints(to);
  if (end.empty()) return false;
  std::vector<double> middle(from.size());
  interpolate(from, to, 0.5, middle);
  std::vector<double> halfway = end;
  for (std::size_t i = 0; i < end.size(); ++i) halfway[i] = (waypoints.back()[i] + end[i]) / 2;
  if (largest_change(waypoints.back(), end) < 0.1 && keeps_grips(halfway, pose_of(middle))) {
    waypoints.push_back(std::move(end));
    return true;
  }
  // Where halving never helps, the joints jump: a wrist or a shoulder passes through gimbal lock.
  return distance(from, to) > 1e-4 && follow(from, middle, waypoints) &&
         follow(middle, to, waypoints);
}

void CarrySpace::check(View batch, std::span<bool> valid) {
  const std::size_t size = coordinates_.size();
  solved_ += valid.size();
  for (std::size_t i = 0; i < valid.size(); ++i) {
    const std::vector<double> values = joints(batch.subspan(i * size, size));
    valid[i] = !values.empty() && checker_.is_free(values);
  }
}

bool CarrySpace::valid_in_steps(View from, View to, std::size_t steps) {
  std::vector<double> configuration(from.size());
  std::vector<double> last = joints(from);
  for (std::size_t step = 1; step <= steps && !last.empty(); ++step) {
    interpolate(from, to, static_cast<double>(step) / static_cast<double>(steps), configuration);
    ++solved_;
    std::vector<double> next = joints(configuration);
    const bool jumps = next.empty() || largest_change(last, next) > 1;
    if (jumps || !checker_.is_free_in_steps(last, next, 4)) return false;
    last = std::move(next);
  }
  return !last.empty();
}

bool CarrySpace::valid_throughout(View from, View to) {
  std::vector<std::vector<double>> waypoints{joints(from)};
  const auto blocked = [&](View a, View b) { return !checker_.is_free_throughout(a, b); };
  return !waypoints[0].empty() && follow(from, to, waypoints) &&
         std::ranges::adjacent_find(waypoints, blocked) == waypoints.end();
}

std::vector<Vec3> CarrySpace::markers(View configuration) const {
  return {pose_of(configuration).position};
}

}  // namespace wriggle::robot
