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

bool is_ground(const Body& body) {
  return std::ranges::any_of(body.info().parts, [](const Part& part) {
    return part.shape.kind == Shape::Kind::plane || part.shape.kind == Shape::Kind::height_field;
  });
}

/// One that has no height lies on the scenery, or else at `otherwise`.
Vec3 place_of(const std::vector<double>& numbers, const SceneView& bodies, double otherwise) {
  if (numbers.size() == 3) return {numbers[0], numbers[1], numbers[2]};
  const std::optional<RayHit> ground = bodies.ground(numbers[0], numbers[1]);
  return {numbers[0], numbers[1], ground ? ground->point.z : otherwise};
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
    if (!entry.goal.point) continue;
    // A vehicle's goal may have any height, so one that lies under the ground is shown on it.
    Vec3 place = *entry.goal.point;
    const std::optional<RayHit> ground = bodies.ground(place.x, place.y);
    if (ground && is_ground(*ground->body)) place.z = std::max(place.z, ground->point.z);
    handles.push_back({entry.path + ".point", Handle::Kind::goal, place});
  }
  for (const Binding& binding : scene.bindings) {
    if (!binding.path.starts_with("plan.planner.") || !binding.path.ends_with(".to")) continue;
    if (const std::vector<double> to = binding.get(); to.size() == 2 || to.size() == 3)
      handles.push_back(
          {binding.path, Handle::Kind::goal, place_of(to, bodies, 0), to.size() == 2});
  }
  for (const ModelEntry& model : scene.models) {
    const Body* body = bodies.find(model.name);
    if (model.plugin->scenery() && (body == nullptr || !is_ground(*body))) {
      handles.push_back(
          {model.path() + ".position", Handle::Kind::scenery, model.position, false, model.name});
    }
    for (const Binding& binding : scene.bindings) {
      auto* const* rows = std::get_if<Parameters::Rows*>(&binding.member);
      if (rows == nullptr || !binding.quantity.live || binding.quantity.unit != "m" ||
          !binding.path.starts_with(model.path() + ".")) {
        continue;
      }
      for (std::size_t i = 0; i < (*rows)->size(); ++i) {
        const std::vector<double>& row = (**rows)[i];
        if (row.size() != 2 && row.size() != 3) continue;
        handles.push_back({binding.path / std::to_string(i), Handle::Kind::target,
                           place_of(row, bodies, body != nullptr ? body->pose().position.z : 0),
                           row.size() == 2, model.name});
      }
    }
  }
  return handles;
}

}  // namespace wriggle
