// The sampling planners, as scenes name them.
#include <fmt/format.h>
#include <wriggle/planner.h>

#include <map>

#include "formats/bytes.h"
#include "planners/sampling/attractors.h"
#include "planners/sampling/dynamic_roadmap.h"
#include "planners/sampling/motion.h"
#include "planners/sampling/prm.h"
#include "planners/sampling/rrt.h"

namespace wriggle::sampling {
namespace {

class SamplingPlanner : public Planner {
 public:
  void declare(Parameters& p) override { settings_.declare(p); }

  Plan plan(const Task& task) final {
    const std::unique_ptr<ForwardModel> start = task.simulate();
    const auto* movable = start->capability<Movable>();
    if (movable == nullptr) {
      throw InvalidParameter("model",
                             "this planner needs a model with a configuration space, "
                             "such as a robot");
    }
    MotionProblem problem =
        movable->motion_problem(task.goal(), settings_.clearance, task.random().split(0));
    if (problem.goals.empty()) return {.failure = problem.reason};

    Plan plan;
    Motion motion = plan_motion(
        problem, [&](Search& search, const Query& query) { return solve(search, query, plan); },
        settings_, task.random().split(1));
    plan.drawing = std::move(motion.drawing);
    plan.figures = {{"checks", motion.checks}, {"length", motion.length}};
    if (motion.waypoints.empty()) {
      plan.failure = fmt::format(
          "no path was found in {} checks; there may be none, or else raise "
          "plan.planner.checks",
          settings_.rules.budget);
      return plan;
    }
    learn(*problem.space, motion.path, plan);
    for (const MotionProblem::Joint& joint : problem.joints) {
      plan.joint_names.push_back(joint.name);
      plan.actuators.push_back(joint.actuator);
    }
    plan.path = std::move(motion.waypoints);
    plan.keyframes = std::move(motion.trajectory.values);
    for (std::size_t i = 0; std::vector<double> & row : plan.keyframes) {
      row.insert(row.begin(), motion.trajectory.times[i++]);
    }
    plan.duration = motion.trajectory.times.back();
    return plan;
  }

 private:
  /// May add files to `plan`.
  virtual Path solve(Search& search, const Query& query, Plan& plan) = 0;

  /// Is shown the smoothed solution.
  virtual void learn(const ConfigurationSpace& /*space*/, const Path& /*path*/, Plan& /*plan*/) {}

  MotionSettings settings_;
};

class TreePlanner : public SamplingPlanner {
 public:
  void declare(Parameters& p) override {
    SamplingPlanner::declare(p);
    p.add("range", range_, "The longest edge of a tree. By default it suits the space's size.",
          {.unit = "rad", .limits = {1e-4, 1e6}, .usual = {0.1, 3}});
  }

 protected:
  [[nodiscard]] double range(const Search& search) const {
    return given_or(range_, usual_range(search));
  }

 private:
  double range_ = automatic;
};

class Rrt final : public TreePlanner {
 public:
  void declare(Parameters& p) override {
    TreePlanner::declare(p);
    p.add("goal_bias", goal_bias_, "The share of samples drawn near the goal.", {.limits = {0, 1}});
  }

 private:
  Path solve(Search& search, const Query& query, Plan& /*plan*/) override {
    return rrt(search, query, range(search), goal_bias_);
  }

  double goal_bias_ = usual_goal_bias;
};

class RrtConnect final : public TreePlanner {
  Path solve(Search& search, const Query& query, Plan& /*plan*/) override {
    return rrt_connect(search, query, range(search));
  }
};

constexpr std::size_t largest_file = std::size_t{1} << 30U;

void declare_roadmap(Parameters& p, PrmSettings& settings, std::string& file) {
  p.add("nodes", settings.nodes, "The least that the roadmap has.", {.limits = {0, 1e7}});
  p.add("neighbours", settings.neighbours, "How many each new node is joined to.",
        {.limits = {1, 1000}});
  p.file("roadmap", file,
         "The `roadmap.txt` of an earlier plan, to go on from. Obstacles may have moved since.");
}

template <bool lazy>
class Prm final : public SamplingPlanner {
 public:
  void declare(Parameters& p) override {
    SamplingPlanner::declare(p);
    declare_roadmap(p, settings_, file_);
  }

 private:
  Path solve(Search& search, const Query& query, Plan& plan) override {
    Roadmap roadmap(search.space);
    if (!file_.empty()) roadmap.load(read_bytes(file_, largest_file), file_);
    Path path = prm(search, query, roadmap, settings_);
    plan.files.emplace_back("roadmap.txt", roadmap.save());
    return path;
  }

  PrmSettings settings_{.lazy = lazy};
  std::string file_;
};

class Dynamic final : public TreePlanner {
 public:
  void declare(Parameters& p) override {
    TreePlanner::declare(p);
    declare_roadmap(p, settings_.roadmap, file_);
    p.add("cell", settings_.cell, "The side of a cell of the workspace.",
          {.unit = "m", .limits = {0.01, 100}, .usual = {0.04, 0.2}});
  }

 private:
  Path solve(Search& search, const Query& query, Plan& /*plan*/) override {
    if (!roadmap_) roadmap_.emplace(settings_);
    roadmap_->prepare(search, query, file_.empty() ? "" : read_bytes(file_, largest_file), file_);
    return roadmap_->plan(search, query, range(search));
  }

  void learn(const ConfigurationSpace& /*space*/, const Path& path, Plan& plan) override {
    roadmap_->learn(path);
    plan.files.emplace_back("roadmap.txt", roadmap_->save());
    plan.figures.emplace_back("blocked_edges", roadmap_->blocked);
    plan.figures.emplace_back("fallbacks", roadmap_->fell_back);
  }

  DynamicRoadmap::Settings settings_;
  std::string file_;
  std::optional<DynamicRoadmap> roadmap_;
};

class AttractorGuided final : public TreePlanner {
 public:
  void declare(Parameters& p) override {
    TreePlanner::declare(p);
    p.file("database", file_, "The `attractors.txt` of an earlier plan, to go on from.");
  }

 private:
  Path solve(Search& search, const Query& query, Plan& /*plan*/) override {
    // Goals may move other joints than those before them, and then have tasks of their own.
    const bool first = databases_.empty();
    database_ = &databases_[TaskDatabase().save(search.space)];
    if (first && !file_.empty())
      database_->load(search.space, read_bytes(file_, largest_file), file_);
    return database_->plan(search, query, range(search));
  }

  void learn(const ConfigurationSpace& space, const Path& path, Plan& plan) override {
    database_->learn(space, path);
    plan.files.emplace_back("attractors.txt", database_->save(space));
  }

  std::string file_;
  std::map<std::string, TaskDatabase> databases_;
  TaskDatabase* database_ = nullptr;
};

}  // namespace
}  // namespace wriggle::sampling

WRIGGLE_PLUGIN(registry) {
  using namespace wriggle::sampling;
  registry.add<RrtConnect>(
      "rrt_connect", "Grows a tree from each end until they meet. The quickest for one motion.");
  registry.add<Rrt>("rrt", "Grows one tree from the start until it reaches the goal.");
  registry.add<Prm<false>>("prm", "Builds a roadmap of free motions, which later plans can reuse.");
  registry.add<Prm<true>>("lazy_prm",
                          "A roadmap whose edges are checked only once a shortest way uses them.");
  registry.add<Dynamic>(
      "dynamic_roadmap",
      "A roadmap whose edges are mapped to cells of the workspace, so that it follows "
      "obstacles from goal to goal. It falls back on `rrt_connect`.");
  registry.add<AttractorGuided>(
      "attractor_guided",
      "Leads its trees by the corners of earlier solutions to like tasks. It "
      "falls back on `rrt_connect`.");
}
