#include <algorithm>

#include "kinematics/limb.h"
#include "models/robot/planning_scene.h"
#include "models/robot/reach.h"

namespace wriggle::robot {
namespace {

using kinematics::JointTree;
using kinematics::Limb;
using kinematics::Task;
using Posture = std::vector<double>;

constexpr std::size_t most_found = 16;
constexpr std::size_t most_kept = 6;
constexpr double least_room = 1e-4;  // m

double distance(std::span<const double> a, std::span<const double> b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

bool is_new(const MotionProblem::Path& found, std::span<const double> posture) {
  return std::ranges::all_of(found,
                             [&](const Posture& old) { return distance(old, posture) > 0.5; });
}

/// Swivels the elbow away from where it starts, first for postures with room and then for any.
MotionProblem::Path by_swivel(const JointTree& tree, const Limb& limb, const Task& task,
                              std::span<const double> start, collision::Checker* checker,
                              double clearance) {
  const Pose world_from_base = limb.base() < 0 ? Pose{} : tree.poses(start)[limb.base()];
  const Pose goal = inverse(world_from_base) * Pose{*task.position, *task.orientation};
  Limb::Angles from{};
  std::ranges::copy(start, from.begin());
  MotionProblem::Path found;
  for (const double room : {2 * clearance, 0.0}) {
    // The hand is where the goal puts it, so no swivel gives it more room.
    const auto is_tight = [&](const collision::Proximity& near) {
      const int frame = checker->objects()[near.a].frame;
      return near.distance <
             (in_same_hand(tree, frame, task.frame) ? least_room : std::max(room, least_room));
    };
    const auto gather = [&](const Limb::Angles& angles) {
      if (!is_new(found, angles)) return false;
      if (checker == nullptr ||
          (checker->is_free(angles) &&
           std::ranges::none_of(checker->near(angles, room + least_room), is_tight))) {
        found.emplace_back(angles.begin(), angles.end());
      }
      return found.size() == most_found;
    };
    if (found.empty()) std::ignore = limb.search(goal, limb.posture_of(from), gather);
  }
  return found;
}

MotionProblem::Path by_descent(const JointTree& tree, const Task& task, double tolerance,
                               std::span<const double> start, collision::Checker* checker,
                               double clearance, Random random) {
  constexpr int attempts = 400;
  constexpr double angle_tolerance = 1e-3;  // rad
  kinematics::IkSettings careful{.clearance = std::max(2 * clearance, 1e-3)};
  careful.near = [checker](std::span<const double> values, double range) {
    std::vector<kinematics::Nearness> found;
    for (const collision::Proximity& near : checker->near(values, range)) {
      found.push_back({checker->objects()[near.a].frame, checker->objects()[near.b].frame,
                       near.point, near.away, near.distance});
    }
    return found;
  };
  const auto meets = [&](const Posture& posture) {
    const Pose pose = tree.poses(posture)[task.frame];
    const Quat turn = task.orientation.value_or(pose.orientation) * inverse(pose.orientation);
    return norm(task.position.value_or(pose.position) - pose.position) <= tolerance &&
           norm(rotation_vector(turn)) <= angle_tolerance;
  };

  MotionProblem::Path found;
  Posture posture(start.begin(), start.end());
  for (int attempt = 0; attempt < attempts && found.size() < most_found; ++attempt) {
    if (attempt > 0) posture = kinematics::random_posture(tree, start, random);
    // Obstacles cost more than the task does, so they are heeded only once it is met.
    posture = kinematics::solve_ik(tree, {&task, 1}, posture).values;
    if (!meets(posture)) continue;
    if (checker != nullptr) {
      posture = kinematics::solve_ik(tree, {&task, 1}, posture, careful).values;
      if (!meets(posture) || !checker->near(posture, least_room).empty()) continue;
    }
    for (std::size_t i = 0; i < posture.size(); ++i) {
      if (tree.variables[i].wraps) posture[i] = kinematics::nearest_turn(posture[i], start[i]);
    }
    if (is_new(found, posture)) found.push_back(posture);
  }
  return found;
}

}  // namespace

MotionProblem::Path goal_postures(const JointTree& tree, const Task& task, double tolerance,
                                  std::span<const double> start, collision::Checker* checker,
                                  double clearance, Random random) {
  MotionProblem::Path found;
  if (task.position && task.orientation && start.size() == 7) {
    const std::optional<Limb> limb = Limb::find(tree, task.frame);
    if (limb && std::ranges::is_sorted(limb->variables())) {
      found = by_swivel(tree, *limb, task, start, checker, clearance);
    }
  }
  if (found.empty()) found = by_descent(tree, task, tolerance, start, checker, clearance, random);
  std::ranges::stable_sort(found, {}, [&](const Posture& goal) { return distance(start, goal); });
  found.resize(std::min(found.size(), most_kept));
  return found;
}

}  // namespace wriggle::robot
