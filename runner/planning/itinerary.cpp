#include "runner/planning/itinerary.h"

#include <fmt/format.h>

#include <algorithm>

#include "runner/document/path.h"

namespace wriggle {
namespace {

Value::List appended(Value::List list, const Parameters::Rows& rows) {
  list.insert(list.end(), rows.begin(), rows.end());
  return list;
}

Value with_setting(const Value& controller, const std::string& key, const Plan::Setting& setting) {
  if (const auto* number = std::get_if<double>(&setting)) return controller.with(key, *number);
  if (const auto* text = std::get_if<std::string>(&setting)) return controller.with(key, *text);
  return controller.with(key,
                         appended(controller[key].items(), std::get<Parameters::Rows>(setting)));
}

/// Where each of `names` is in a keyframe of all the model's actuators.
std::vector<std::size_t> columns_of(const std::vector<std::string>& names,
                                    const std::vector<std::string>& all) {
  std::vector<std::size_t> columns;
  for (const std::string& name : names.empty() ? all : names) {
    const auto found = std::ranges::find(all, name);
    if (found == all.end()) throw std::invalid_argument("the model has no actuator '" + name + "'");
    columns.push_back(1 + static_cast<std::size_t>(found - all.begin()));
  }
  return columns;
}

}  // namespace

Itinerary::Itinerary(const Scene& scene) : scene_(&scene), plain_(scene.document) {
  for (const char* key : {"plan", "evolve", "draw", "expect", "reference", "sketch"}) {
    plain_ = plain_.without(key);
  }
  plain_ = plain_.with("seed", scene.seed);
  for (const GoalEntry& goal : scene.plan.goals) {
    const Value model = plain_["models"][goal.model].without("controllers");
    plain_ = patched(plain_, "models." + goal.model, model.without("controller"));
  }

  const Simulation idle(plain_, *scene.catalogue);
  for (const GoalEntry& goal : scene.plan.goals) {
    Driven& driven = driven_[goal.model] = {};
    for (const std::size_t index : idle.channels().matching(goal.model + ".*", Role::actuator)) {
      driven.actuators.push_back(idle.channels()[index].own.name);
      driven.rest.push_back(idle.channels()[index].read());
    }
    if (driven.actuators.empty()) {
      throw error_at(scene.document, goal.path_of("model"),
                     "'" + goal.model + "' has no actuators, so no plan can move it");
    }
  }
}

long Itinerary::start_of(const GoalEntry& goal) const {
  if (std::isnan(goal.from)) return legs_.empty() ? 0 : legs_.back().end;
  long start = scene_->steps_in(goal.from);
  for (const Leg& leg : legs_) {
    if (leg.entry->model == goal.model) start = std::max(start, leg.end);
  }
  return start;
}

void Itinerary::add_keyframes(const Plan& plan, double start, Driven& driven) {
  const std::vector<std::size_t> columns = columns_of(plan.actuators, driven.actuators);
  std::vector<double> row{start};
  if (driven.keyframes.empty()) {
    row.insert(row.end(), driven.rest.begin(), driven.rest.end());
  } else {
    row = driven.keyframes.back();
  }
  const auto put = [&](double time) {
    row[0] = time;
    if (driven.keyframes.empty() || time > driven.keyframes.back()[0]) {
      driven.keyframes.push_back(row);
    }
  };

  // Until the model sets out, nothing changes.
  if (const double before = start - 1e-6; before > 0) put(before);
  if (!plan.keyframes[0].empty() && plan.keyframes[0][0] > 0) put(start);
  double last = -unlimited;
  for (const std::vector<double>& keyframe : plan.keyframes) {
    if (keyframe.size() != columns.size() + 1 || !(keyframe[0] >= 0 && keyframe[0] > last)) {
      throw std::invalid_argument(fmt::format(
          "each keyframe needs a time, later than the one before, and {} values", columns.size()));
    }
    for (std::size_t i = 0; i < columns.size(); ++i) row[columns[i]] = keyframe[i + 1];
    last = keyframe[0];
    put(start + last);
  }
}

void Itinerary::add(const GoalEntry& goal, const Plan& plan) {
  if (!(plan.duration >= 0 && plan.duration < 1e7)) {
    throw std::invalid_argument(fmt::format("a plan cannot last {} s", plan.duration));
  }
  const double rate = scene_->world.rate;
  const long start = start_of(goal);
  const long arrival = start + std::lround(std::ceil(plan.duration * rate - 1e-6));
  legs_.push_back({&goal, start, arrival, arrival + scene_->steps_in(goal.goal.hold)});

  Driven& driven = driven_.at(goal.model);
  if (plan.controller.empty()) {
    const bool first = !driven.model;
    if (first) driven.model = scene_->document["models"][goal.model];
    for (const auto& [key, setting] : plan.settings) {
      driven.model = with_setting(first ? driven.model.without(key) : driven.model, key, setting);
    }
    return;
  }
  if (!plan.keyframes.empty()) add_keyframes(plan, static_cast<double>(start) / rate, driven);
  driven.controller = driven.controller.with("type", plan.controller);
  for (const auto& [key, setting] : plan.settings) {
    driven.controller = with_setting(driven.controller, key, setting);
  }
}

Value Itinerary::document(int refine) const {
  long end = 0;
  for (const Leg& leg : legs_) end = std::max(end, leg.end);
  Value result = plain_.with("duration", static_cast<double>(end) / scene_->world.rate);
  if (refine != 1) result = patched(result, "world.refine", scene_->world.refine * refine);
  for (const auto& [model, driven] : driven_) {
    if (driven.model) {
      result = patched(result, "models." + model, driven.model);
      continue;
    }
    result = patched(result, "models." + model + ".controller",
                     driven.keyframes.empty()
                         ? driven.controller
                         : driven.controller.with("keyframes", appended({}, driven.keyframes)));
  }
  return result;
}

}  // namespace wriggle
