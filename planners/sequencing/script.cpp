#include "planners/sequencing/script.h"

#include <algorithm>

#include "kinematics/figure/validity_checker.h"

namespace wriggle::sequencing {

void Script::add(const Posture& posture) {
  std::vector<double>& frame = frames.emplace_back(posture.begin(), posture.begin() + at::count);
  for (const Side side : sides) frame.push_back(holding[side] ? 1 : 0);
}

Plan Script::plan(const Figure& figure) const {
  Plan result{.duration = period * static_cast<double>(frames.size()), .drawing = drawing};
  for (const auto& variable : figure.tree.variables)
    result.actuators.push_back("target." + variable.name);
  for (const Side side : sides) result.actuators.push_back("hold." + name_of(side));
  for (const std::vector<double>& frame : frames) {
    std::vector<double> row{period * static_cast<double>(result.keyframes.size())};
    // Fewer digits make a file a third the size.
    for (const double value : frame) row.push_back(std::round(1e6 * value) / 1e6 + 0.0);
    result.keyframes.push_back(std::move(row));
  }
  result.figures = {{"checks", checks}};
  return result;
}

PlanningScene planning_scene_of(const ForwardModel& model) {
  const auto* figured = model.capability<Figured>();
  if (figured == nullptr) throw InvalidParameter("model", "this planner needs a humanoid");
  return figured->planning_scene();
}

void check_start(const PlanningScene& scene) {
  const std::string fault =
      ValidityChecker(scene, feet_of(*scene.figure, scene.posture)).fault(scene.posture);
  if (!fault.empty()) throw InvalidParameter("model", "at the start, " + fault);
}

std::size_t find_thing(const PlanningScene& scene, const SceneView& world, const std::string& name,
                       const std::string& key) {
  const auto found = std::ranges::find(scene.things, world.find(name), &PlanningScene::Thing::body);
  if (found == scene.things.end()) throw InvalidParameter(key, "expected a body of another model");
  return static_cast<std::size_t>(found - scene.things.begin());
}

}  // namespace wriggle::sequencing
