#include "models/robot/robot_file.h"

namespace wriggle::robot {

using kinematics::Frame;
using Type = urdf::Joint::Type;

kinematics::JointTree joint_tree(const urdf::Robot& description) {
  kinematics::JointTree tree;
  for (const urdf::Link& link : description.links) {
    const urdf::Joint& joint = link.joint;
    Frame& frame = tree.frames.emplace_back(
        Frame{link.name, link.parent, joint.parent_from_joint, Frame::Joint::fixed, joint.axis});
    if (joint.type == Type::fixed) continue;
    frame.joint = joint.type == Type::spherical   ? Frame::Joint::ball
                  : joint.type == Type::prismatic ? Frame::Joint::slider
                                                  : Frame::Joint::hinge;
    if (joint.mimic) continue;
    frame.variable = static_cast<int>(tree.variables.size());
    if (joint.type != Type::spherical) {
      tree.variables.push_back({joint.name, joint.limits, joint.type == Type::continuous});
      continue;
    }
    for (const char* axis : {"_x", "_y", "_z"}) {
      tree.variables.push_back({joint.name + axis, {-pi, pi}});
    }
  }

  // A leader may come later in the tree than its mimic.
  for (std::size_t i = 0; i < tree.frames.size(); ++i) {
    const std::optional<urdf::Mimic>& mimic = description.links[i].joint.mimic;
    if (!mimic) continue;
    Frame& frame = tree.frames[i];
    frame.variable = tree.frames[mimic->leader].variable;
    frame.gain = mimic->multiplier;
    frame.offset = mimic->offset;
    if (frame.variable < 0) {  // It mimics a fixed joint.
      frame.variable = 0;
      frame = {frame.name, frame.parent, frame.parent_from_frame(std::array{0.0})};
    } else if (frame.joint != Frame::Joint::hinge || frame.gain != std::round(frame.gain)) {
      tree.variables[frame.variable].wraps = false;
    }
  }
  return tree;
}

std::vector<double> rest_posture(const kinematics::JointTree& tree) {
  std::vector<double> values;
  values.reserve(tree.variables.size());
  for (const kinematics::Variable& variable : tree.variables) {
    values.push_back(std::clamp(0.0, variable.limits.min, variable.limits.max));
  }
  return values;
}

RobotFile::RobotFile(const std::filesystem::path& urdf, const std::filesystem::path& srdf)
    : description(urdf::read(urdf)), tree(joint_tree(description)) {
  for (int i = 0; const urdf::Link& link : description.links) {
    links.push_back({.name = link.name, .frame = i, .parts = collision::prepare(link.collision)});
    // Links without shapes only carry joints, so neighbours are sought past them.
    int above = link.parent;
    while (above > 0 && description.links[above].collision.empty()) {
      above = description.links[above].parent;
    }
    if (above >= 0) allowed.emplace(above, i);
    ++i;
  }
  if (!srdf.empty()) {
    for (const auto& pair : urdf::read_allowed_contacts(srdf, description)) allowed.insert(pair);
    return;
  }
  constexpr double touching = 1e-4;  // m
  collision::Checker checker(tree, links);
  for (const collision::Proximity& near : checker.near(rest_posture(tree), touching)) {
    allowed.insert(std::minmax(near.a, near.b));
  }
}

}  // namespace wriggle::robot
