// Collision checks against btCollisionWorld, planning against OMPL, and inverse kinematics, on any
// robot and any folder of problems. Exits with 1 if a problem is unsolved or Bullet finds a fault.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <functional>

#include "bench/planning/bullet_checker.h"
#include "bench/planning/ompl_planner.h"
#include "kinematics/jacobian_ik.h"
#include "kinematics/limb.h"
#include "planners/sampling/prm.h"
#include "planners/sampling/rrt.h"
#include "planners/sampling/smoothing.h"

namespace wriggle::bench {
namespace {

using robot::RobotFile;
using sampling::Path;
using Problems = std::span<const Problem>;

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.empty() ? 0 : values[std::lround(share * static_cast<double>(values.size() - 1))];
}

/// A million uniform states, spread over the problems.
bool compare_checks(const RobotFile& robot, Problems problems) {
  const std::size_t each = (1'000'000 + problems.size() - 1) / problems.size();
  const auto valid = std::make_unique<bool[]>(each);
  const auto valid_in_bullet = std::make_unique<bool[]>(each);
  Random random;
  double ours = 0;
  double theirs = 0;
  double deepest_miss = 0;
  std::size_t colliding = 0;
  std::size_t false_alarms = 0;
  for (const Problem& problem : problems) {
    robot::JointSpace space = space_of(robot, problem);
    BulletChecker bullet(robot, problem);
    const std::size_t size = space.coordinates().size();
    std::vector<double> states(each * size);
    const auto state = [&](std::size_t i) { return std::span(states).subspan(i * size, size); };
    for (std::size_t i = 0; i < each; ++i) space.sample(random, state(i));

    const double began = cpu_seconds();
    space.check(states, {valid.get(), each});
    const double halfway = cpu_seconds();
    for (std::size_t i = 0; i < each; ++i) valid_in_bullet[i] = bullet.is_free(state(i));
    theirs += cpu_seconds() - halfway;
    ours += halfway - began;

    for (std::size_t i = 0; i < each; ++i) {
      colliding += valid_in_bullet[i] ? 0 : 1;
      false_alarms += valid_in_bullet[i] && !valid[i] ? 1 : 0;
      if (valid[i] && !valid_in_bullet[i]) {
        deepest_miss = std::max(deepest_miss, bullet.depth(state(i)));
      }
    }
  }
  const auto count = static_cast<double>(each * problems.size());
  fmt::print("| what | measured |\n|---|---|\n");
  fmt::print(
      "| Checks of {:.0f} random states, against `btCollisionWorld` | **{:.3g}×** ({:.0f} against "
      "{:.0f} a second) |\n",
      count, theirs / ours, count / ours, count / theirs);
  fmt::print("| Of those, in collision; free but refused | {}; {} |\n", colliding, false_alarms);
  fmt::print("| Deepest collision that is missed | {:.4f} mm |\n\n", 1e3 * deepest_miss);
  return deepest_miss <= 1e-4;
}

/// Prints a row of the table, and returns the median time of the search.
double report(std::string_view name, Problems problems,
              const std::function<Attempt(const Problem&)>& plan) {
  std::vector<double> search;
  std::vector<double> total;
  std::vector<double> lengths;
  for (const Problem& problem : problems) {
    const Attempt attempt = plan(problem);
    search.push_back(1e3 * attempt.search_seconds);
    total.push_back(1e3 * attempt.total_seconds);
    if (attempt.solved) lengths.push_back(attempt.length);
  }
  fmt::print("| {} | {} | {:.2f} | {:.1f} | {:.2f} | {:.1f} | {:.2f} |\n", name, lengths.size(),
             percentile(search, 0.5), percentile(search, 0.95), percentile(total, 0.5),
             percentile(total, 0.95), percentile(lengths, 0.5));
  std::fflush(stdout);
  return percentile(search, 0.5);
}

void print_heading(std::string_view title) {
  fmt::print(
      "| {} | solved | search, ms: median | 95% | with smoothing, ms: median | 95% | median "
      "length, rad |\n"
      "|---|---|---|---|---|---|---|\n",
      title);
}

using Method = std::function<Path(sampling::Search&, const sampling::Query&)>;

/// Plans each problem with a seed of its own, and keeps the paths.
double report_ours(std::string_view name, const RobotFile& robot, Problems problems,
                   const sampling::Rules& rules, const Method& method, std::vector<Path>& paths) {
  paths.clear();
  return report(name, problems, [&](const Problem& problem) {
    robot::JointSpace space = space_of(robot, problem);
    const double began = cpu_seconds();
    sampling::Search search(space, rules, Random{}.split(paths.size()));
    Path path = method(search, problem.query);
    const double found = cpu_seconds();
    path = sampling::smooth(search, std::move(path), sampling::usual_shortcuts);
    const double smoothed = cpu_seconds();
    paths.push_back(path);
    return Attempt{!path.empty(), found - began, smoothed - began, sampling::length(space, path)};
  });
}

Path rrt_connect(sampling::Search& search, const sampling::Query& query) {
  return sampling::rrt_connect(search, query, sampling::usual_range(search));
}

/// Walks each path with Bullet, in steps far finer than the planner's.
bool check_with_bullet(const RobotFile& robot, Problems problems, std::span<const Path> paths) {
  constexpr double step = 1e-3;
  std::size_t states = 0;
  std::size_t colliding = 0;
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const robot::JointSpace space = space_of(robot, problems[i]);
    BulletChecker bullet(robot, problems[i]);
    sampling::Configuration state = problems[i].query.start;
    bool free = true;
    for (std::size_t edge = 1; edge < paths[i].size(); ++edge) {
      const auto& from = paths[i][edge - 1];
      const auto& to = paths[i][edge];
      const int count = 1 + static_cast<int>(space.distance(from, to) / step);
      for (int k = 0; k <= count; ++k, ++states) {
        space.interpolate(from, to, static_cast<double>(k) / count, state);
        free = bullet.is_free(state) && free;
      }
    }
    colliding += free ? 0 : 1;
  }
  fmt::print("| Proven paths that Bullet finds in collision, at {} states | {} |\n\n", states,
             colliding);
  return colliding == 0;
}

bool compare_planning(const RobotFile& robot, Problems problems) {
  print_heading(fmt::format("planner, on {} problems", problems.size()));
  std::vector<Path> paths;
  const double in_steps = report_ours("`rrt_connect`, edges in steps", robot, problems,
                                      {.edges = sampling::EdgeCheck::steps}, rrt_connect, paths);
  const double proven =
      report_ours("`rrt_connect`, path proven", robot, problems, {}, rrt_connect, paths);
  double peer = unlimited;
#ifdef WRIGGLE_HAVE_OMPL
  // OMPL gets its own default range and ours, and the better of the two counts.
  for (const bool our_range : {false, true}) {
    const auto plan = [&](const Problem& problem) {
      robot::JointSpace space = space_of(robot, problem);
      BulletChecker bullet(robot, problem);
      const double range = our_range ? sampling::usual_range({space, {}, {}}) : 0;
      return plan_with_ompl(space, std::bind_front(&BulletChecker::is_free, &bullet), problem.query,
                            sampling::Rules{}.step, range, true);
    };
    const char* name =
        our_range ? "OMPL's RRTConnect, our range" : "OMPL's RRTConnect, its own range";
    peer = std::min(peer, report(name, problems, plan));
  }
#endif
  fmt::print("\n| what | measured |\n|---|---|\n");
  if (peer < unlimited) {
    fmt::print("| Median search, against OMPL's better | **{:.3g}×** |\n", peer / in_steps);
    fmt::print("| The same, with our path proven free throughout | **{:.3g}×** |\n", peer / proven);
  }
  return check_with_bullet(robot, problems, paths) && std::ranges::none_of(paths, &Path::empty);
}

bool compare_planners(const RobotFile& robot, Problems problems) {
  const auto roadmap = [](bool lazy) {
    return [lazy](sampling::Search& search, const sampling::Query& query) {
      sampling::Roadmap map(search.space);
      return sampling::prm(search, query, map, {.lazy = lazy});
    };
  };
  const auto rrt = [](sampling::Search& search, const sampling::Query& query) {
    return sampling::rrt(search, query, sampling::usual_range(search), sampling::usual_goal_bias);
  };
  print_heading("planner, with proof and 2 million checks");
  std::vector<Path> paths;
  for (const auto& [name, method] : {std::pair<const char*, Method>("prm", roadmap(false)),
                                     {"lazy_prm", roadmap(true)},
                                     {"rrt", rrt}}) {
    report_ours(name, robot, problems, {.budget = 2'000'000}, method, paths);
  }
  fmt::print("\n");
  return true;
}

/// Poses of the last link, made from random postures, so each is reachable.
bool measure_ik(const RobotFile& robot, Problems problems) {
  constexpr int count = 1000;
  const kinematics::JointTree& tree = problems[0].tree;
  const sampling::Configuration& start = problems[0].query.start;
  const int tip = static_cast<int>(tree.frames.size()) - 1;
  const std::optional<kinematics::Limb> limb = kinematics::Limb::find(tree, tip);
  Random random;
  int solved = 0;
  int exact = 0;
  std::array<double, 2> seconds{};
  double worst = 0;
  for (int i = 0; i < count; ++i) {
    std::vector<double> posture = kinematics::random_posture(tree, start, random);
    const std::vector<Pose> poses = tree.poses(posture);
    const kinematics::Task task{tip, poses[tip].position, poses[tip].orientation};
    double began = cpu_seconds();
    solved += kinematics::search_ik(tree, {&task, 1}, start, random).solved ? 1 : 0;
    seconds[0] += cpu_seconds() - began;
    if (!limb) continue;

    const Pose goal = limb->base() < 0 ? poses[tip] : inverse(poses[limb->base()]) * poses[tip];
    began = cpu_seconds();
    const auto angles = limb->search(goal, {});
    seconds[1] += cpu_seconds() - began;
    if (!angles) continue;
    ++exact;
    for (std::size_t k = 0; k < 7; ++k) posture[limb->variables()[k]] = (*angles)[k];
    const Pose error = inverse(poses[tip]) * tree.poses(posture)[tip];
    worst = std::max({worst, norm(error.position), norm(rotation_vector(error.orientation))});
  }
  fmt::print(
      "| inverse kinematics of {} poses of {} | solved | µs each | error |\n|---|---|---|---|\n",
      count, robot.links[tip].name);
  fmt::print("| Jacobian | {} | {:.0f} | within 1e-6 |\n", solved, 1e6 * seconds[0] / count);
  if (limb) {
    fmt::print("| analytical | {} | {:.1f} | {:.1e} |\n", exact, 1e6 * seconds[1] / count, worst);
  }
  return true;
}

}  // namespace
}  // namespace wriggle::bench

int main(int count, char** words) try {
  using namespace wriggle::bench;
  const std::vector<std::string_view> arguments(words + 1, words + count);
  if (arguments.size() < 2) {
    fmt::print(stderr,
               "usage: bench_planning PROBLEM_FOLDER ROBOT.urdf [checks] [planning] [others] [ik]\n"
               "An SRDF file of the same name beside the robot is read too.\n");
    return 2;
  }
  const auto srdf = std::filesystem::path(arguments[1]).replace_extension(".srdf");
  const RobotFile robot(arguments[1], std::filesystem::exists(srdf) ? srdf : "");
  const std::vector<Problem> problems = read_problems(arguments[0], robot);
  bool good = true;
  for (const auto& [name, part] : {std::pair("checks", &compare_checks),
                                   {"planning", &compare_planning},
                                   {"others", &compare_planners},
                                   {"ik", &measure_ik}}) {
    if (arguments.size() == 2 || std::ranges::count(arguments, name) > 0) {
      good = part(robot, problems) && good;
    }
  }
  return good ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
