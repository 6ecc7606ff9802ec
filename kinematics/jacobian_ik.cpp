#include "kinematics/jacobian_ik.h"

#include <Eigen/Core>
#include <algorithm>
#include <map>
#include <numeric>

namespace wriggle::kinematics {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double longest_pull = 0.3;  // m or rad that one step asks of a task
constexpr double longest_step = 0.5;  // m or rad that one step asks of a joint

/// One scalar equation: `gradient · step = wanted`.
struct Equation {
  VectorXd gradient;
  double wanted;
};
using Level = std::vector<Equation>;

Equation along(const std::vector<Twist>& columns, Vec3 Twist::* part, const Vec3& direction,
               double wanted) {
  Equation equation{VectorXd(columns.size()), wanted};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    equation.gradient[i] = dot(columns[i].*part, direction);
  }
  return equation;
}

/// Adds to `step` the damped least-squares answer to one level, within the null space `freedom`,
/// and takes the level's rows out of that space.
void descend(const Level& level, MatrixXd& freedom, VectorXd& step) {
  // The damping falls with the error (Sugihara, 2011), so the last steps are Newton's.
  double damping = 1e-9;
  for (const Equation& equation : level) damping += 0.1 * equation.wanted * equation.wanted;

  // Recursive least squares takes the rows one at a time and needs no factorisation.
  MatrixXd covariance = freedom;
  for (const Equation& equation : level) {
    const VectorXd gain = covariance.lazyProduct(equation.gradient);
    const double scale = 1 / (damping + std::max(0.0, gain.dot(equation.gradient)));
    step += scale * (equation.wanted - equation.gradient.dot(step)) * gain;
    covariance -= (scale * gain).lazyProduct(gain.transpose());
  }
  // The projector is not damped, or lower levels would leak into this one.
  for (const Equation& equation : level) {
    const VectorXd used = freedom.lazyProduct(equation.gradient);
    if (used.squaredNorm() > 1e-10) {
      freedom -= (used / used.squaredNorm()).lazyProduct(used.transpose());
    }
  }
}

/// Moves `values` by one step. A joint that would pass a limit is put on it and locked, and the
/// step is found again without it.
double advance(const JointTree& tree, const std::vector<Level>& levels,
               std::vector<double>& values) {
  const auto size = static_cast<Eigen::Index>(values.size());
  VectorXd unlocked = VectorXd::Ones(size);
  VectorXd forced = VectorXd::Zero(size);
  VectorXd step;
  for (bool again = true; again;) {
    MatrixXd freedom = unlocked.asDiagonal();
    step = forced;
    for (const Level& level : levels) descend(level, freedom, step);
    step *= std::min(1.0, longest_step / step.lpNorm<Eigen::Infinity>());
    again = false;
    for (Eigen::Index i = 0; i < size; ++i) {
      const Range& limits = tree.variables[i].limits;
      const double allowed = std::clamp(values[i] + step[i], limits.min, limits.max);
      if (unlocked[i] == 0 || allowed == values[i] + step[i]) continue;
      unlocked[i] = 0;
      forced[i] = allowed - values[i];
      again = true;
    }
  }
  for (Eigen::Index i = 0; i < size; ++i) {
    const Range& limits = tree.variables[i].limits;
    values[i] = std::clamp(values[i] + step[i], limits.min, limits.max);
  }
  return step.lpNorm<Eigen::Infinity>();
}

/// The tasks' equations by priority. Fills in the result's errors and whether all tasks are met.
std::vector<Level> task_levels(const JointTree& tree, std::span<const Task> tasks,
                               std::span<const Pose> poses, const IkSettings& settings,
                               IkResult& result) {
  std::map<int, Level> by_priority;
  result.solved = true;
  result.errors.clear();
  for (const Task& task : tasks) {
    const Pose& pose = poses[task.frame];
    const std::vector<Twist> columns =
        tree.jacobian(result.values, poses, task.frame, pose.position);
    double& total = result.errors.emplace_back();
    const auto pull = [&](Vec3 Twist::* part, const Vec3& error, double tolerance) {
      total += norm(error);
      result.solved = result.solved && norm(error) <= tolerance;
      const Vec3 wanted = std::min(1.0, longest_pull / norm(error)) * error;
      for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        by_priority[task.priority].push_back(along(columns, part, axis, dot(wanted, axis)));
      }
    };
    if (task.position) {
      pull(&Twist::linear, *task.position - pose.position, settings.position_tolerance);
    }
    if (task.orientation) {
      pull(&Twist::angular, rotation_vector(*task.orientation * inverse(pose.orientation)),
           settings.angle_tolerance);
    }
  }
  std::vector<Level> levels;
  levels.reserve(by_priority.size());
  for (auto& [priority, level] : by_priority) levels.push_back(std::move(level));
  return levels;
}

Equation retreat(const JointTree& tree, std::span<const double> values, std::span<const Pose> poses,
                 const Nearness& near, double wanted) {
  const auto speed_of = [&](int frame) {
    return along(tree.jacobian(values, poses, frame, near.point), &Twist::linear, near.away,
                 wanted);
  };
  Equation equation = speed_of(near.frame);
  equation.gradient -= speed_of(near.other_frame).gradient;
  return equation;
}

}  // namespace

IkResult solve_ik(const JointTree& tree, std::span<const Task> tasks, std::span<const double> start,
                  const IkSettings& settings) {
  IkResult result{.values = {start.begin(), start.end()}};
  for (std::size_t i = 0; i < start.size(); ++i) {
    const Range& limits = tree.variables[i].limits;
    result.values[i] = std::clamp(start[i], limits.min, limits.max);
  }
  bool stuck = start.empty();
  for (int iteration = 0;; ++iteration) {
    const std::vector<Pose> poses = tree.poses(result.values);
    std::vector<Level> levels = task_levels(tree, tasks, poses, settings, result);

    // There may be no posture with all the clearance asked for, so the second half of the
    // iterations only finishes the tasks.
    Level avoidance;
    if (settings.near) {
      for (const Nearness& near : settings.near(result.values, settings.clearance)) {
        result.solved = result.solved && near.distance > 0;
        if (2 * iteration < settings.iterations && near.distance < 0.9 * settings.clearance) {
          avoidance.push_back(
              retreat(tree, result.values, poses, near, settings.clearance - near.distance));
        }
      }
    }
    if (stuck || iteration == settings.iterations || (result.solved && avoidance.empty())) {
      return result;
    }
    levels.push_back(std::move(avoidance));
    stuck = advance(tree, levels, result.values) < 1e-12;
  }
}

std::vector<double> random_posture(const JointTree& tree, std::span<const double> around,
                                   Random& random) {
  std::vector<double> values;
  values.reserve(around.size());
  for (std::size_t i = 0; i < around.size(); ++i) {
    const Range& limits = tree.variables[i].limits;
    values.push_back(limits.bounded() ? random.uniform(limits.min, limits.max)
                                      : around[i] + random.uniform(-pi, pi));
  }
  return values;
}

IkResult search_ik(const JointTree& tree, std::span<const Task> tasks,
                   std::span<const double> start, Random& random, int attempts,
                   const IkSettings& settings) {
  const auto total = [](const IkResult& result) {
    return std::accumulate(result.errors.begin(), result.errors.end(), 0.0);
  };
  IkResult best = solve_ik(tree, tasks, start, settings);
  for (int attempt = 1; attempt < attempts && !best.solved; ++attempt) {
    IkResult next = solve_ik(tree, tasks, random_posture(tree, start, random), settings);
    if (next.solved || total(next) < total(best)) best = std::move(next);
  }
  return best;
}

}  // namespace wriggle::kinematics
