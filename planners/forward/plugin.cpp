// The planners that can only simulate forward, as scenes name them.
#include <fmt/format.h>

#include "formats/bytes.h"
#include "planners/forward/descent.h"
#include "planners/forward/prm.h"
#include "planners/forward/route_to_plan.h"
#include "planners/forward/rrt.h"
#include "planners/forward/search.h"

namespace wriggle::forward {
namespace {

/// Simulated seconds in which to find how near a body gets to a goal that it cannot reach.
constexpr double hopeless_budget = 200;

class ForwardPlanner : public Planner {
 public:
  void declare(Parameters& p) override { settings_.declare(p); }

  Plan plan(const Task& task) final {
    Search search(task, settings_);
    Plan extras;
    std::optional<std::string> reason = obstruction(search);
    std::optional<Plan> plan;
    if (reason) {
      search.budget = hopeless_budget;
      Filling(search, {}, search.goal, 100).run(search.start());
    } else {
      plan = solve(search, extras);
      if (!plan) reason = failure(search);
    }
    if (!plan) {
      const Moment& nearest = *search.nearest;
      plan = attempt_at(search, nearest);
      plan->failure =
          fmt::format("{}; the nearest approach is {:.3g} m, at [{:.3f}, {:.3f}, {:.3f}]", *reason,
                      search.miss(nearest), nearest.tip.x, nearest.tip.y, nearest.tip.z);
      plan->figures = {{"nearest_approach", search.miss(nearest)}};
    }
    plan->figures.emplace_back("simulated_seconds", search.spent);
    plan->figures.emplace_back("lanes", search.in_lanes());
    plan->figures.insert(plan->figures.end(), extras.figures.begin(), extras.figures.end());
    plan->drawing.add(extras.drawing);
    plan->files = std::move(extras.files);
    return *plan;
  }

 protected:
  SearchSettings settings_;

 private:
  /// May add figures, files and a drawing to `extras`.
  virtual std::optional<Plan> solve(Search& search, Plan& extras) = 0;

  /// Why it may stop before the budget has ended.
  [[nodiscard]] virtual std::string dead_end() const = 0;

  [[nodiscard]] std::string failure(const Search& search) const {
    if (search.miss(*search.nearest) < search.tolerance) {
      return search.task.time_allowed() < unlimited
                 ? "the body passes the goal, but could not be brought to rest on it in time"
                 : "the body passes the goal, but could not be brought to rest on it";
    }
    if (!search.exhausted()) return dead_end();
    return fmt::format(
        "no way was found in {:g} simulated seconds; there may be none, or else raise "
        "plan.planner.budget",
        settings_.budget);
  }
};

/// A descent that has arrived but gives no plan is shaken and goes on. If that does not help, its
/// posture is likely one that cannot be held, and it begins again.
std::optional<Plan> descend(Search& search, Descent& descent) {
  bool shaken = false;
  for (const Moment* now = descent.run(search.start()); now != nullptr; shaken = !shaken) {
    if (std::optional<Plan> plan = plan_from(search, *now)) return plan;
    if (search.exhausted()) break;
    const Command nudged =
        search.steps.moved(now->move.command, search.steps.nudge(0.2, search.random));
    now = shaken ? nullptr : search.take(*now, long_move(search, nudged));
    now = descent.run(now != nullptr ? *now : search.start());
  }
  return {};
}

class LocalPlanner : public ForwardPlanner {
 public:
  void declare(Parameters& p) override {
    ForwardPlanner::declare(p);
    descent_.declare(p);
  }

 protected:
  [[nodiscard]] std::string dead_end() const override {
    return "the search is stuck in a local minimum, which minima_filling might leave";
  }

  DescentSettings descent_;
};

class HillClimb final : public LocalPlanner {
 public:
  HillClimb() { descent_.patience = 20; }

 private:
  std::optional<Plan> solve(Search& search, Plan& /*extras*/) override {
    Descent descent(search, descent_, search.goal);
    return descend(search, descent);
  }
};

class MinimaFilling final : public LocalPlanner {
 public:
  // Unlike climbing, it gains from going on. A 3D arm needs over 2,000 s for one goal in twenty.
  MinimaFilling() { settings_.budget = 6000; }

  void declare(Parameters& p) override {
    LocalPlanner::declare(p);
    p.add("fills", fills_, "The most fill points.", {.limits = {0, 1e5}, .usual = {10, 1000}});
  }

 private:
  std::optional<Plan> solve(Search& search, Plan& extras) override {
    Filling filling(search, descent_, search.goal, fills_);
    std::optional<Plan> plan = descend(search, filling);
    for (const Filling::Fill& fill : filling.fills()) {
      extras.drawing.balls.push_back({fill.moment->tip, search.tolerance / 2, {0.9F, 0.6F, 0.1F}});
    }
    extras.figures = {{"fills", filling.fills().size()}};
    return plan;
  }

  [[nodiscard]] std::string dead_end() const override {
    return fmt::format("all {} fill points are used; raise plan.planner.fills", fills_);
  }

  int fills_ = 200;
};

class SimulatedAnnealing final : public LocalPlanner {
 public:
  void declare(Parameters& p) override {
    LocalPlanner::declare(p);
    const Quantity part{.limits = {1e-12, 1e3}, .usual = {1e-5, 1}};
    p.add("hottest", hottest_, "The first temperature, as a part of the first cost.", part);
    p.add("coldest", coldest_, "The temperature as the budget ends.", part);
  }

 private:
  std::optional<Plan> solve(Search& search, Plan& /*extras*/) override {
    Annealing annealing(search, descent_, hottest_, coldest_);
    return descend(search, annealing);
  }

  double hottest_ = 0.1;
  double coldest_ = 1e-5;
};

class TabuSearch final : public LocalPlanner {
 public:
  void declare(Parameters& p) override {
    LocalPlanner::declare(p);
    p.add("tenure", tenure_, "How many of the last places are forbidden.",
          {.limits = {1, 1e5}, .usual = {5, 100}});
    p.add("radius", radius_, "Of a forbidden ball, as a part of its distance from the goal.",
          {.limits = {0, 1}});
  }

 private:
  std::optional<Plan> solve(Search& search, Plan& /*extras*/) override {
    Tabu tabu(search, descent_, tenure_, radius_);
    return descend(search, tabu);
  }

  int tenure_ = 30;
  double radius_ = 0.3;
};

class ForwardRrt final : public ForwardPlanner {
 public:
  void declare(Parameters& p) override {
    ForwardPlanner::declare(p);
    p.add("goal_bias", goal_bias_, "The share of branches that grow toward the goal.",
          {.limits = {0.001, 1}});
  }

 private:
  std::optional<Plan> solve(Search& search, Plan& extras) override {
    std::optional<Plan> plan = rrt(search, goal_bias_, extras.drawing);
    extras.figures = {{"nodes", extras.drawing.lines.size() + 1}};
    return plan;
  }

  [[nodiscard]] std::string dead_end() const override { return "the tree cannot grow"; }

  double goal_bias_ = 0.2;
};

class ForwardPrm final : public ForwardPlanner {
 public:
  void declare(Parameters& p) override {
    ForwardPlanner::declare(p);
    prm_.declare(p);
    p.file("roadmap", file_,
           "The `roadmap.txt` of an earlier plan. If the scenery has changed since, its edges are "
           "made anew.");
  }

 private:
  // A later goal of the same model goes on with the same roadmap.
  std::optional<Plan> solve(Search& search, Plan& extras) override {
    if (model_ != search.task.model()) {
      model_ = search.task.model();
      roadmap_ = {};
      if (!file_.empty())
        roadmap_.load(read_bytes(file_, std::size_t{1} << 29U), file_, search.start());
    }
    const std::size_t known = roadmap_.nodes.size();
    const bool stale = known > 0 && roadmap_.scene != Roadmap::fingerprint(search);
    if (stale) search.task.report(0, "the scene has changed since the roadmap was made");
    sample(search, roadmap_, prm_.nodes);
    if (stale || roadmap_.nodes.size() > known) {
      roadmap_.connect(search, prm_.neighbours);
      extras.files.emplace_back("roadmap.txt", roadmap_.save());
    }
    extras.figures = {{"nodes", roadmap_.nodes.size()},
                      {"scene_changed", stale},
                      {"roadmap_seconds", std::exchange(search.spent, 0)}};
    draw(roadmap_, extras.drawing);
    return query(search, roadmap_, prm_);
  }

  [[nodiscard]] std::string dead_end() const override {
    return "no way through the roadmap holds; raise plan.planner.nodes";
  }

  PrmSettings prm_;
  std::string file_;
  std::string model_;
  Roadmap roadmap_;
};

}  // namespace
}  // namespace wriggle::forward

WRIGGLE_PLUGIN(registry) {
  using namespace wriggle::forward;
  registry.add<MinimaFilling>("minima_filling",
                              "Climbs toward a point by simulating random moves, and fills each "
                              "local minimum that it meets. It works on any body.");
  registry.add<HillClimb>(
      "hill_climb",
      "Climbs toward a point by simulating random moves, and stops at the first "
      "local minimum.");
  registry.add<SimulatedAnnealing>(
      "annealing", "Simulates random moves toward a point, and takes worse ones ever more rarely.");
  registry.add<TabuSearch>(
      "tabu",
      "Takes the best of some simulated moves that does not lead back to where it has been.");
  registry.add<ForwardRrt>(
      "forward_rrt", "Grows a tree of snapshots by simulating random moves. It suits vehicles.");
  registry.add<ForwardPrm>("forward_prm",
                           "Builds a roadmap of postures by minima filling, which later plans can "
                           "reuse. It suits a body "
                           "whose commands decide where it is, as an arm's do.");
}
