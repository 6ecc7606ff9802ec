#include "runner/watching/knobs.h"

#include <algorithm>

#include "runner/document/path.h"

namespace wriggle {
namespace {

/// Longer lists, such as a net's weights, get no sliders.
constexpr std::size_t longest_list = 12;

Range around(double value) {
  return value == 0 ? Range{-1, 1} : Range{std::min(0.0, 2 * value), std::max(0.0, 2 * value)};
}

Range range_of(const Binding& binding, const std::vector<Variable>& variables) {
  for (const Variable& variable : variables) {
    if (binding.path == "variables." + variable.name) return around(variable.value);
  }
  if (binding.path == "world.refine") return {1, 16};
  const bool plugins = binding.owner != nullptr && binding.path.starts_with("models.");
  const bool wanted = plugins || binding.path == "world.gravity";
  return wanted && !binding.path.ends_with(".colour") ? binding.usual() : Range{};
}

}  // namespace

std::vector<Knob> knobs_of(const Scene& scene, const std::vector<Variable>& variables) {
  std::vector<Knob> knobs;
  for (const Binding& binding : scene.bindings) {
    const Range range = range_of(binding, variables);
    if (!range.bounded() || !binding.row_lengths().empty()) continue;
    const std::vector<double> values = binding.get();
    const std::size_t dot = binding.path.rfind('.');
    for (std::size_t i = 0; i < values.size() && values.size() <= longest_list; ++i) {
      if (!std::isfinite(values[i])) continue;
      const std::string path = binding.scalar() ? binding.path : binding.path / std::to_string(i);
      knobs.push_back({path,
                       binding.path.substr(0, dot),
                       (values.size() > 1 ? path : binding.path).substr(dot + 1),
                       std::string(binding.quantity.unit),
                       std::string(binding.help),
                       {std::min(range.min, values[i]), std::max(range.max, values[i])},
                       values[i],
                       binding.whole(),
                       binding.quantity.live});
    }
  }
  return knobs;
}

std::vector<Handle> handles_of(const Scene& scene, const SceneView& bodies) {
  std::vector<Handle> handles;
  for (const GoalEntry& entry : scene.plan.goals) {
    if (entry.goal.point)
      handles.push_back({entry.path + ".point", Handle::Kind::goal, *entry.goal.point});
  }
  for (const ModelEntry& model : scene.models) {
    if (model.plugin->scenery()) {
      handles.push_back(
          {model.path() + ".position", Handle::Kind::scenery, model.position, false, model.name});
    }
    const Body* body = bodies.find(model.name);
    for (const Binding& binding : scene.bindings) {
      auto* const* rows = std::get_if<Parameters::Rows*>(&binding.member);
      if (rows == nullptr || !binding.quantity.live || binding.quantity.unit != "m" ||
          !binding.path.starts_with(model.path() + ".")) {
        continue;
      }
      for (std::size_t i = 0; i < (*rows)->size(); ++i) {
        const std::vector<double>& row = (**rows)[i];
        if (row.size() != 2 && row.size() != 3) continue;
        const auto ground = bodies.ground(row[0], row[1]);
        const double below = ground            ? ground->point.z
                             : body != nullptr ? body->pose().position.z
                                               : 0;
        handles.push_back({binding.path / std::to_string(i),
                           Handle::Kind::target,
                           {row[0], row[1], row.size() == 3 ? row[2] : below},
                           row.size() == 2,
                           model.name});
      }
    }
  }
  return handles;
}

}  // namespace wriggle
