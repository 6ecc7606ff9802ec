// The humanoid's planners: `reaches` compares them with each other and with OMPL, and `seeds` plans
// each shipped scene many times and audits every frame.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "bench/planning/bullet_checker.h"
#include "bench/planning/ompl_planner.h"
#include "kinematics/figure/limits.h"
#include "kinematics/figure/reach_space.h"
#include "kinematics/figure/reacher.h"
#include "planners/sampling/attractors.h"
#include "planners/sampling/dynamic_roadmap.h"
#include "planners/sampling/rrt.h"
#include "planners/sampling/smoothing.h"
#include "runner/document/document.h"
#include "runner/files.h"
#include "runner/jobs/plan.h"
#include "tests/models/frame_audit.h"

namespace wriggle::bench {
namespace {

using namespace figure;
using sampling::Path;
using sampling::Query;
using sampling::Search;

Value shipped(const std::string& name) {
  return load_document(WRIGGLE_SCENES "/humanoid/" + name + ".yaml");
}

struct Reach {
  PlanningScene scene;
  Query query;

  [[nodiscard]] ReachSpace space() const { return {scene, {false, true}}; }
};

/// From one shelf to the next. Both ends, and the things that are `moved` or else all, are moved by
/// a vector that is uniform within `most`. None if the hand cannot then be at one of the ends.
std::optional<Reach> draw_reach(const PlanningScene& base, double most, Random& random,
                                std::string_view moved = {}) {
  const auto shift = [&] {
    return most * std::cbrt(random.uniform()) *
           normalized(Vec3{random.normal(), random.normal(), random.normal()});
  };
  Reach reach{base, {}};
  for (PlanningScene::Thing& thing : reach.scene.things) {
    if (thing.object.name != "ground" && thing.object.name.starts_with(moved))
      thing.object.frame_from_object.position += shift();
  }
  ReachSpace space = reach.space();
  space.validity.checker.keep_clear(0.005);
  Path ends;
  for (const Vec3& point : {Vec3{0.68, -0.17, 1.02}, Vec3{0.68, -0.14, 1.42}}) {
    const auto found = Reacher(space.layer(), base)
                           .search({{{}, HandGoal{point + shift()}}}, space.validity, random);
    if (!found) return {};
    ends.push_back(found->configuration);
  }
  reach.query = {ends[0], {ends[1]}};
  return reach;
}

struct Tally {
  std::vector<double> checks{};
  std::vector<double> times{};  ///< ms
  int solved = 0;

  static double mean(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  }
  static double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }
  void print(std::string_view name) const {
    fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.2f} | {:.2f} |\n", name, solved, mean(checks),
               median(checks), mean(times), median(times));
    std::fflush(stdout);
  }
};

constexpr sampling::Rules in_steps{.edges = sampling::EdgeCheck::steps};

/// The time of learning counts. That of smoothing, which all need alike, does not.
template <class Solve, class Learn>
Tally tally_of(const std::vector<Reach>& reaches, const Solve& solve, const Learn& learn) {
  Tally tally;
  for (const Reach& reach : reaches) {
    ReachSpace space = reach.space();
    Search search(space, in_steps, Random{}.split(tally.times.size()));
    double began = cpu_seconds();
    Path path = solve(search, reach.query, sampling::usual_range(search));
    tally.times.push_back(1e3 * (cpu_seconds() - began));
    tally.checks.push_back(static_cast<double>(space.checks()));
    if (path.empty()) continue;
    ++tally.solved;
    path = sampling::smooth(search, path, sampling::usual_shortcuts);
    began = cpu_seconds();
    learn(space, path);
    tally.times.back() += 1e3 * (cpu_seconds() - began);
  }
  return tally;
}

#ifdef WRIGGLE_HAVE_OMPL
/// The same control layer, limits, balance, samples and steps, with a btCollisionWorld for the
/// checker.
Tally with_ompl(const std::vector<Reach>& reaches, double range) {
  Tally tally;
  for (const Reach& reach : reaches) {
    const ReachSpace space = reach.space();
    const Figure& figure = *reach.scene.figure;
    std::vector<BulletChecker::Piece> pieces;
    int object = 0;
    for (; object < std::ssize(figure.segments); ++object) {
      for (const Part& part : figure.segments[object].parts)
        pieces.push_back({object, object, part});
    }
    for (const PlanningScene::Thing& thing : reach.scene.things) {
      for (Part part : thing.body->info().parts) {
        part.body_from_part = thing.object.frame_from_object * part.body_from_part;
        pieces.push_back({object, -1, part});
      }
      ++object;
    }
    BulletChecker bullet(figure.tree, pieces,
                         [&](int a, int b) { return space.validity.may_touch(a, b); });
    Posture posture(at::count);
    double checks = 0;
    const auto valid = [&](sampling::View configuration) {
      ++checks;
      return space.state_of(configuration, posture) && broken_limit(figure, posture).empty() &&
             bullet.is_free(posture) && space.validity.balanced(posture);
    };
    const Attempt attempt = plan_with_ompl(space, valid, reach.query, in_steps.step, range, false);
    tally.solved += attempt.solved ? 1 : 0;
    tally.checks.push_back(checks);
    tally.times.push_back(1e3 * attempt.search_seconds);
  }
  return tally;
}
#endif

std::vector<Reach> draw_reaches(const PlanningScene& base, Random& random,
                                std::string_view moved = {}) {
  std::vector<Reach> reaches;
  while (reaches.size() < 100) {
    if (std::optional<Reach> reach = draw_reach(base, 0.1, random, moved))
      reaches.push_back(std::move(*reach));
  }
  return reaches;
}

void with_roadmap(const std::vector<Reach>& reaches, const Reach& unmoved, std::string_view where) {
  sampling::DynamicRoadmap roadmap({});
  ReachSpace first = unmoved.space();
  Search building(first, in_steps, {});
  const double began = cpu_seconds();
  roadmap.prepare(building, unmoved.query);
  const std::string name =
      fmt::format("{}`dynamic_roadmap`, after {} checks and {:.0f} ms to build", where,
                  first.checks(), 1e3 * (cpu_seconds() - began));
  const auto look_up = [&](Search& search, const Query& query, double range) {
    roadmap.prepare(search, query);
    return roadmap.plan(search, query, range);
  };
  tally_of(reaches, look_up, [&](auto& /*space*/, const Path& path) {
    roadmap.learn(path);
  }).print(name);
}

void compare_reaches(const Host& host, int seed) {
  const Simulation simulation(shipped("attractors"), host.catalogue);
  const Scene& read = simulation.scene();
  const PlanningScene base =
      dynamic_cast<const Figured&>(*read.models[read.index_of("person")].plugin).planning_scene();
  Random random{static_cast<std::uint64_t>(seed)};
  const std::vector<Reach> reaches = draw_reaches(base, random);
  fmt::print(
      "| planner | solved | checks: mean | median | ms: mean | median "
      "|\n|---|---|---|---|---|---|\n");
  const Tally ours = tally_of(reaches, sampling::rrt_connect, [](auto&&...) {});
  ours.print("`rrt_connect`");

  sampling::TaskDatabase database;
  tally_of(reaches, std::bind_front(&sampling::TaskDatabase::plan, &database),
           std::bind_front(&sampling::TaskDatabase::learn, &database))
      .print("`attractor_guided`, from an empty database");

  const Reach unmoved = *draw_reach(base, 0, random);
  with_roadmap(reaches, unmoved, "");
  const std::vector<Reach> calm = draw_reaches(base, random, "jar");
  tally_of(calm, sampling::rrt_connect, [](auto&&...) {
  }).print("Only the jar moves: `rrt_connect`");
  with_roadmap(calm, unmoved, "Only the jar moves: ");
#ifdef WRIGGLE_HAVE_OMPL
  const Tally own_range = with_ompl(reaches, 0);
  own_range.print("OMPL's RRTConnect, its own range");
  ReachSpace space = unmoved.space();
  const Tally our_range = with_ompl(reaches, sampling::usual_range(Search(space, in_steps, {})));
  our_range.print("OMPL's RRTConnect, our range");
  const auto lead = [&](const auto& typical) {
    return std::min(typical(own_range.times), typical(our_range.times)) / typical(ours.times);
  };
  fmt::print("\n| what | measured |\n|---|---|\n");
  fmt::print("| `rrt_connect` against OMPL's better: the mean search | **{:.3g}×** |\n",
             lead(Tally::mean));
  fmt::print("| The same, for the median search | **{:.3g}×** |\n", lead(Tally::median));
#else
  fmt::print(stderr, "OMPL was not found when this was built, so there is no peer.\n");
#endif
}

void try_seeds(const Host& host, const std::string& name, int count) {
  int solved = 0;
  int sound = 0;
  FrameAudit worst;
  double seconds = 0;
  for (int seed = 1; seed <= count; ++seed) {
    const ScratchFolder folder;
    const double began = cpu_seconds();
    const Value result = plan(shipped(name).with("seed", seed), {folder.path}, host);
    seconds += cpu_seconds() - began;
    std::string fault = result["reason"].text();
    if (result["solved"].number() != 0) {
      ++solved;
      const Value document = load_document(result["scene"].text());
      Simulation simulation(document, host.catalogue);
      const FrameAudit audit = audit_frames(simulation);
      fault = audit.fault(!!document["models"]["person"]["walk"]);
      worst = {std::max(worst.overlap, audit.overlap), {}, 0, std::max(worst.slide, audit.slide)};
    }
    sound += fault.empty() ? 1 : 0;
    if (!fault.empty()) fmt::print(stderr, "{}, seed {}: {}\n", name, seed, fault);
  }
  fmt::print("| `{}` | {} | {} | {:.2f} | {:.2f} | {:.2f} |\n", name, solved, sound,
             1e3 * worst.overlap, 1e3 * worst.slide, seconds / count);
  std::fflush(stdout);
}

}  // namespace
}  // namespace wriggle::bench

int main(int count, char** words) try {
  using namespace wriggle;
  std::vector<std::string> arguments(words + 1, words + count);
  const Catalogue catalogue = load_plugins({});
  Progress silent;
  const Host host{catalogue, silent};
  if (!arguments.empty() && arguments[0] == "reaches") {
    bench::compare_reaches(host, arguments.size() > 1 ? std::stoi(arguments[1]) : 1);
  } else if (arguments.size() >= 2 && arguments[0] == "seeds") {
    if (arguments.size() == 2) {
      arguments.insert(arguments.end(), {"low_shelf", "move_books", "open_door", "two_arms",
                                         "stairs", "umbrella", "moving_target"});
    }
    fmt::print(
        "| scene | solved | pass the audit | overlap, mm | slide, mm | s a plan "
        "|\n|---|---|---|---|---|---|\n");
    for (const std::string& name : std::span(arguments).subspan(2))
      bench::try_seeds(host, name, std::stoi(arguments[1]));
  } else {
    fmt::print(
        stderr,
        "usage: bench_humanoid reaches [SEED]\n       bench_humanoid seeds COUNT [SCENE...]\n");
    return 2;
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
