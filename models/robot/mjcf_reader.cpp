#include <fmt/format.h>

#include "models/robot/mjcf_plan.h"
#include "models/robot/readers.h"

namespace wriggle::robot {
namespace {

std::string range_remark(const Range& range) {
  return range.bounded() ? fmt::format(", {:g} to {:g}", range.min, range.max) : "";
}

void describe_mechanism(const mjcf::Model& model, Inspection& result) {
  constexpr std::array types{"free", "ball", "slide", "hinge"};
  result.summary += "\nJoints:\n";
  for (const mjcf::Joint& joint : model.joints) {
    const std::string type = types[static_cast<int>(joint.type)];
    const mjcf::Body& body = model.bodies[joint.body];
    result.facts.push_back({{"joints", joint.name, "type"}, type});
    result.facts.push_back({{"joints", joint.name, "parent"}, model.bodies[body.parent].name});
    result.facts.push_back({{"joints", joint.name, "child"}, body.name});
    if (joint.limits.bounded())
      result.facts.push_back(
          {{"joints", joint.name, "limits"}, std::vector{joint.limits.min, joint.limits.max}});
    result.summary += fmt::format("  {:<28} {}{}\n", joint.name, type, range_remark(joint.limits));
  }
  if (!model.actuators.empty()) result.summary += "\nActuators:\n";
  for (double i = 0; const mjcf::Actuator& actuator : model.actuators) {
    const Range& range = actuator.control;
    result.facts.push_back({{"actuators", actuator.name, "index"}, i++});
    if (range.bounded())
      result.facts.push_back(
          {{"actuators", actuator.name, "range"}, std::vector{range.min, range.max}});
    result.summary += fmt::format("  target.{}{}\n", actuator.name, range_remark(range));
  }
  if (!model.keyframes.empty()) result.summary += "\nKeyframes:\n";
  for (const mjcf::Keyframe& keyframe : model.keyframes) {
    result.facts.push_back({{"keyframes", keyframe.name}, keyframe.positions});
    result.summary += "  " + keyframe.name + "\n";
  }
}

}  // namespace

void MjcfReader::declare(Parameters& p) {
  p.numbers("joints", joints_, "Where joints stand. The others are as the file has them.",
            {.unit = "rad or m"});
  p.add("keyframe", keyframe_, "The keyframe to stand in.");
}

Inspection MjcfReader::inspect(const std::string& file) const {
  const mjcf::Model model = mjcf::read(file);
  const mjcf::Placing placing = mjcf::place(model, mjcf_start(model, keyframe_, joints_).positions);
  double mass = 0;
  for (const mjcf::Body& body : model.bodies) mass += body.mass;
  int freedoms = 0;
  for (const mjcf::Joint& joint : model.joints) freedoms += joint.rates();

  const Vec3& g = model.gravity;
  Inspection result{.facts = {{{"kind"}, std::string("robot")},
                              {{"name"}, model.name},
                              {{"mass"}, mass},
                              {{"rate"}, 1 / model.timestep},
                              {{"gravity"}, std::vector{g.x, g.y, g.z}}},
                    .summary = fmt::format(
                        "A robot of {} links, {} degrees of freedom and {:.4g} kg, at {:g} Hz.\n",
                        model.bodies.size() - 1, freedoms, mass, 1 / model.timestep),
                    .warnings = model.warnings};
  describe_mechanism(model, result);

  result.summary += "\nLinks, in the file's world:\n";
  for (std::size_t i = 1; i < model.bodies.size(); ++i) {
    const auto& [at, turn] = placing.bodies[i];
    const std::string& name = model.bodies[i].name;
    result.facts.push_back({{"links", name, "position"}, std::vector{at.x, at.y, at.z}});
    result.facts.push_back(
        {{"links", name, "orientation"}, std::vector{turn.x, turn.y, turn.z, turn.w}});
    result.facts.push_back({{"links", name, "mass"}, model.bodies[i].mass});
    result.summary += fmt::format("  {:<28} {:9.4f} {:9.4f} {:9.4f}\n", name, at.x, at.y, at.z);
  }
  return result;
}

}  // namespace wriggle::robot
