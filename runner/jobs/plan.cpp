#include "runner/jobs/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/output/plot.h"
#include "runner/output/recording.h"
#include "runner/planning/goal_gauge.h"
#include "runner/planning/handling.h"
#include "runner/planning/task.h"
#include "runner/planning/validation.h"
#include "runner/simulation/plugin_errors.h"

namespace wriggle {
namespace {

using Clock = std::chrono::steady_clock;

constexpr Colour trace_colour{0.1F, 0.1F, 0.12F};
constexpr Colour goal_colour{0.15F, 0.65F, 0.3F, 0.4F};

std::string identity_of(const Scene& scene) {
  return Hash().add(scene.identity()).add(scene.document["plan"].hash()).hex();
}

/// Calls the planner, and gives whatever it throws its place in the scene.
Plan plan_goal(Itinerary& itinerary, const GoalEntry& goal, Progress& progress) {
  const Scene& scene = itinerary.scene();
  try {
    const bool handles = !goal.goal.pick.empty() || !goal.goal.place.empty();
    Plan plan = handles ? plan_handling(itinerary, goal, progress)
                : goal.goal.body.empty()
                    ? scene.plan.planner->plan(HostTask(itinerary, goal, progress))
                    : plan_meeting(itinerary, goal, progress);
    itinerary.add(goal, plan);
    std::ignore = GoalGauge(Simulation(itinerary.document(), *scene.catalogue), goal);
    return plan;
  } catch (const InvalidParameter& error) {
    throw error_at(scene.document, goal.path_of(error.path()), error.what());
  } catch (...) {
    blame(scene, "plan.planner", scene.plan.type, {});
  }
}

/// What the planners drew, the goals, and where each effector really went.
Drawing sketch_of(const Itinerary& itinerary, const std::vector<Plan>& plans,
                  const std::vector<Arrival>& arrivals) {
  constexpr std::size_t most_pieces = 1000;
  Drawing sketch;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    sketch.add(plans[i].drawing);
    const Goal& goal = itinerary.legs()[i].entry->goal;
    const std::vector<Vec3>& trace = arrivals[i].trace;
    if (!goal.point) continue;
    sketch.balls.push_back({*goal.point, goal.tolerance, goal_colour});
    const std::size_t stride = 1 + trace.size() / most_pieces;
    for (std::size_t k = stride; k < trace.size(); k += stride) {
      sketch.lines.push_back({trace[k - stride], trace[k], trace_colour});
    }
  }
  return sketch;
}

/// With several goals, each one's files begin with its number. The last roadmap, which has
/// learnt from them all, has its plain name as well.
void write_extras(const std::vector<Plan>& plans, bool numbered, const ResultFolder& folder) {
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const auto write = [&](const std::string& name, std::string_view bytes) {
      folder.write((numbered ? fmt::format("{}-", i + 1) : "") +
                       std::filesystem::path(name).filename().string(),
                   bytes);
    };
    for (const auto& [name, bytes] : plans[i].files) {
      write(name, bytes);
      if (numbered) folder.write(std::filesystem::path(name).filename().string(), bytes);
    }
    for (const Plan::Plot& plot : plans[i].plots) {
      std::vector<Curve> curves;
      curves.reserve(plot.curves.size());
      for (const Plan::Curve& curve : plot.curves) curves.push_back({curve.name, curve.x, curve.y});
      write(plot.name + ".svg", line_plot(plot.x_label, plot.y_label, curves));
    }
  }
}

/// Each planned model, its tip and whatever else has moved are expected to end where they did, so
/// that `check` and `audit` can guard the plan.
Value expectations_of(const Itinerary& itinerary, const Value& metrics) {
  Value expect = Value::Map{};
  const auto expect_place = [&](const std::string& prefix, double tolerance) {
    for (const char axis : {'x', 'y', 'z'}) {
      const Value& place = metrics[prefix + axis];
      if (!place) continue;
      const auto bound = [&](double side) {
        return Value::plain(fmt::format("{:.6f}", place.number() + side * tolerance));
      };
      expect = expect.with(prefix + axis, Value::Map{{"min", bound(-1)}, {"max", bound(1)}});
    }
  };
  double widest = 0;
  for (const Leg& leg : itinerary.legs()) {
    const double tolerance = leg.entry->goal.tolerance;
    expect_place(leg.entry->model + ".", tolerance);
    expect_place(leg.entry->model + ".tip_", tolerance);
    widest = std::max(widest, tolerance);
  }
  for (const ModelEntry& model : itinerary.scene().models) {
    if (!expect[model.name + ".x"] && metrics[model.name + ".distance"].number() > widest)
      expect_place(model.name + ".", widest);
  }
  return expect;
}

void write_scene(const Itinerary& itinerary, const Value& metrics, const ResultFolder& folder) {
  Value document = itinerary.scene().relocated(itinerary.document(), folder.path());
  if (metrics) document = document.with("expect", expectations_of(itinerary, metrics));
  folder.write("plan.yaml", to_yaml(document.with("sketch", "plan.sketch")));
}

Value describe(const Leg& leg, const Plan& plan, const Arrival& arrival, double rate) {
  const std::string& failure = plan.failure.empty() ? arrival.failure : plan.failure;
  Value goal = Value::Map{{"model", leg.entry->model},
                          {"solved", failure.empty()},
                          {"start", static_cast<double>(leg.start) / rate},
                          {"arrival", static_cast<double>(leg.arrival) / rate},
                          {"miss", arrival.miss}};
  if (!failure.empty()) goal = goal.with("reason", failure);
  for (const auto& [name, figure] : plan.figures) goal = goal.with(name, figure);
  if (plan.path.empty()) return goal;
  return goal.with("joint_names", plan.joint_names)
      .with("path", Value::List(plan.path.begin(), plan.path.end()));
}

/// A path through a configuration space is meant to touch nothing.
Validation followed(const Itinerary& itinerary, const std::vector<Plan>& plans, EngineKind engine) {
  Validation validation = validate(itinerary, 1, engine);
  for (std::size_t i = 0; i < plans.size(); ++i) {
    std::string& failure = validation.arrivals[i].failure;
    if (failure.empty() && !plans[i].path.empty()) failure = validation.touches[i];
  }
  return validation;
}

Value outcome_of(const Validation& validation, const std::vector<Plan>& plans) {
  double miss = 0;
  std::string reason;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    miss = std::max(miss, validation.arrivals[i].miss);
    if (reason.empty())
      reason = plans[i].failure.empty() ? validation.arrivals[i].failure : plans[i].failure;
  }
  const Value outcome = Value::Map{{"solved", reason.empty()}, {"miss", miss}};
  return reason.empty() ? outcome : outcome.with("reason", reason);
}

/// What holds for the goals together. A lone goal's path stands here alone.
Value overall(const std::vector<Plan>& plans, Value::List goals, bool several) {
  const auto failed = std::ranges::find_if(goals, [](const Value& g) { return !!g["reason"]; });
  Value result = Value::Map{{"solved", failed == goals.end()}};
  if (failed != goals.end()) {
    const std::string which = several ? fmt::format("goal {}: ", failed - goals.begin() + 1) : "";
    result = result.with("reason", which + (*failed)["reason"].text());
  }
  for (std::size_t i = 0; i < goals.size(); ++i) {
    for (const char* key : {"arrival", "miss"}) {
      result = result.with(key, std::max(result[key].number(), goals[i][key].number()));
    }
    for (const auto& [name, figure] : plans[i].figures) {
      result = result.with(name, result[name].number() + figure);
    }
  }
  for (const char* key : {"joint_names", "path"}) {
    if (several || !goals[0][key]) break;
    result = result.with(key, goals[0][key]);
    goals[0] = goals[0].without(key);
  }
  return result.with("goals", goals);
}

}  // namespace

Value plan(const Value& document, const Destination& destination, const Host& host) {
  const std::unique_ptr<Scene> scene = read_scene(document, host.catalogue);
  if (!scene->plan.planner) throw error_at(document, "", "there is no 'plan' in this scene");
  Itinerary itinerary(*scene);
  const ResultFolder folder(destination, "plan", name_of_scene(document), identity_of(*scene),
                            host.progress);
  const auto located = [&](const Value& result) {
    return result.with("folder", folder.path().string())
        .with("scene", (folder.path() / "plan.yaml").string());
  };
  if (const std::optional<Value> done = folder.result()) return located(*done);

  const auto began = Clock::now();
  std::vector<Plan> plans;
  try {
    for (const GoalEntry& goal : scene->plan.goals) {
      plans.push_back(plan_goal(itinerary, goal, host.progress));
      if (!plans.back().failure.empty()) break;
    }
  } catch (const Error&) {
    folder.abandon();
    throw;
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - began).count();

  host.progress.update(1, "following the plan");
  const Validation validation = followed(itinerary, plans, EngineKind::either);
  Value engines = Value::Map{{name_of(validation.engine), outcome_of(validation, plans)}};
  if (validation.has_other_engine && engines[name_of(validation.engine)]["solved"].number() != 0) {
    const EngineKind other = other_than(validation.engine);
    const Value outcome = outcome_of(followed(itinerary, plans, other), plans);
    if (outcome["reason"]) host.progress.note("Warning: " + outcome["reason"].text());
    engines = engines.with(name_of(other), outcome);
  }
  Value::List goals;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    goals.push_back(
        describe(itinerary.legs()[i], plans[i], validation.arrivals[i], scene->world.rate));
  }

  const bool several = scene->plan.goals.size() > 1;
  write_extras(plans, several, folder);
  folder.write("scene.yaml",
               to_yaml(scene->relocated(document.with("seed", scene->seed), folder.path())));
  write_sketch(folder.path() / "plan.sketch", sketch_of(itinerary, plans, validation.arrivals));
  write_scene(itinerary, validation.metrics, folder);
  const Value result = located(overall(plans, goals, several)
                                   .with("planner", scene->plan.type)
                                   .with("engine", name_of(validation.engine))
                                   .with("engines", engines)
                                   .with("planning_seconds", seconds)
                                   .with("seed", scene->seed)
                                   .with("metrics", validation.metrics));
  folder.finish(result);
  return result;
}

}  // namespace wriggle
