#include <fmt/format.h>

#include "models/robot/reach.h"
#include "models/robot/readers.h"
#include "models/robot/tree_plan.h"

namespace wriggle::robot {
namespace {

void describe_joints(const RobotFile& file, Inspection& result) {
  constexpr std::array types{"fixed", "revolute", "continuous", "prismatic", "spherical"};
  for (const urdf::Link& link : std::span(file.description.links).subspan(1)) {
    const urdf::Joint& joint = link.joint;
    const auto add = [&](const char* key, auto value) {
      result.facts.push_back({{"joints", joint.name, key}, std::move(value)});
    };
    const std::string type = types[static_cast<int>(joint.type)];
    add("type", type);
    add("parent", file.description.links[link.parent].name);
    add("child", link.name);
    if (joint.type == urdf::Joint::Type::fixed) continue;

    std::string remark;
    if (joint.limits.bounded()) {
      add("limits", std::vector{joint.limits.min, joint.limits.max});
      remark = fmt::format(", {:g} to {:g}", joint.limits.min, joint.limits.max);
    }
    if (joint.mimic) {
      const std::string& leader = file.description.links[joint.mimic->leader].joint.name;
      add("mimics", leader);
      remark = ", mimics " + leader;
    }
    result.summary += fmt::format("  {:<28} {}{}\n", joint.name, type, remark);
  }
}

}  // namespace

void UrdfReader::declare(Parameters& p) {
  p.numbers("joints", joints_, "Where joints stand. The others are at 0.", {.unit = "rad or m"});
  p.file("srdf", srdf_, "An SRDF file, for the links that may touch.");
}

Inspection UrdfReader::inspect(const std::string& file) const {
  const RobotFile robot(file, srdf_);
  std::vector<double> posture(robot.tree.variables.size());
  for (const auto& [name, value] : joints_) {
    posture[checked_variable(robot, "joints", name, value)] = value;
  }
  const std::vector<Pose> poses = robot.tree.poses(posture);
  const std::vector<LinkPlan> plans = link_plans(robot, posture, {});
  double mass = 0;
  for (const LinkPlan& link : plans) mass += link.mass;
  const std::string& tip = plans[usual_tip(robot.tree)].name;

  Inspection result{
      .facts = {{{"kind"}, std::string("robot")},
                {{"name"}, robot.description.name},
                {{"mass"}, mass},
                {{"tip"}, tip}},
      .summary = fmt::format("A robot of {} links, {} degrees of freedom and {:.4g} kg. Its tip is "
                             "'{}'.\n\nJoints that move:\n",
                             plans.size(), posture.size(), mass, tip),
      .warnings = robot.description.warnings};
  describe_joints(robot, result);

  result.summary += "\nLinks, in the root's frame:\n";
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const auto& [at, turn] = poses[i];
    const std::string& name = plans[i].name;
    result.facts.push_back({{"links", name, "position"}, std::vector{at.x, at.y, at.z}});
    result.facts.push_back(
        {{"links", name, "orientation"}, std::vector{turn.x, turn.y, turn.z, turn.w}});
    result.facts.push_back({{"links", name, "mass"}, plans[i].mass});
    result.summary += fmt::format("  {:<28} {:9.4f} {:9.4f} {:9.4f}\n", name, at.x, at.y, at.z);
  }

  collision::Checker checker(robot.tree, robot.links,
                             [&](int a, int b) { return robot.may_touch(a, b); });
  const std::string contact = PlanningScene::contact(checker, posture);
  result.facts.push_back({{"in_collision"}, !contact.empty()});
  if (!contact.empty()) result.summary += "\nIn this posture " + contact + ".\n";
  return result;
}

}  // namespace wriggle::robot
