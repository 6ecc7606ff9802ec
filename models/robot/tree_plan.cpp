#include "models/robot/tree_plan.h"

namespace wriggle::robot {
namespace {

using kinematics::Frame;

/// A shape fills about half of its box, and a machine is about as dense as water.
double guess_mass(const collision::Object& link) {
  constexpr double density = 500;  // kg/m³
  double mass = 0;
  for (const collision::Object::Part& part : link.parts) {
    double box = density;
    for (const float half : part.solid->high) box *= 2 * (half + part.solid->rounding);
    mass += box;
  }
  return mass;
}

void give_mass(LinkPlan& plan, const urdf::Link& link, const collision::Object& shapes,
               bool guess) {
  constexpr double trace = 1e-4;  // kg
  plan.mass = link.inertial ? link.inertial->mass : guess ? guess_mass(shapes) : 0;
  if (plan.mass == 0 && link.joint.type == urdf::Joint::Type::fixed) return;
  if (plan.mass > 0 && !link.inertial) return;

  // Without a moment about every axis, a joint along that axis would have nothing to turn.
  const urdf::Inertial given = link.inertial.value_or(urdf::Inertial{});
  const double radius = shapes.parts.empty() ? 0.05 : shapes.parts[0].solid->outer;
  plan.mass = plan.mass > 0 ? plan.mass : trace;
  const double least =
      given.moments == Vec3{} ? 0.2 * plan.mass * radius * radius : 1e-4 * norm(given.moments);
  plan.inertia = {given.link_from_centre, given.moments};
  for (int axis = 0; axis < 3; ++axis) {
    plan.inertia->moments[axis] = std::max(given.moments[axis], least);
  }
}

JointPlan joint_plan(const Frame& frame, const Pose& tree_from_link,
                     std::span<const double> posture) {
  JointPlan joint{JointPlan::Kind::fixed, tree_from_link.position,
                  tree_from_link.orientation * frame.axis};
  if (frame.joint == Frame::Joint::ball) {
    joint.kind = JointPlan::Kind::ball;
    joint.turn = {posture[frame.variable], posture[frame.variable + 1],
                  posture[frame.variable + 2]};
  } else if (frame.joint != Frame::Joint::fixed) {
    joint.kind =
        frame.joint == Frame::Joint::hinge ? JointPlan::Kind::hinge : JointPlan::Kind::slider;
    joint.angle = frame.gain * posture[frame.variable] + frame.offset;
  }
  return joint;
}

}  // namespace

std::vector<LinkPlan> link_plans(const RobotFile& file, std::span<const double> posture,
                                 const Surface& surface) {
  const bool guess = std::ranges::none_of(file.description.links, [](const urdf::Link& link) {
    return link.inertial && link.inertial->mass > 0;
  });
  std::vector<LinkPlan> plans;
  for (std::size_t i = 0; i < file.links.size(); ++i) {
    const urdf::Link& link = file.description.links[i];
    const Frame& frame = file.tree.frames[i];
    const Pose tree_from_link =
        i == 0 ? Pose{} : plans[link.parent].tree_from_link * frame.parent_from_joint;
    LinkPlan& plan =
        plans.emplace_back(LinkPlan{.name = link.name,
                                    .tree_from_link = tree_from_link,
                                    .parts = link.collision,
                                    .surface = surface,
                                    .parent = link.parent,
                                    .joint = joint_plan(frame, tree_from_link, posture),
                                    .looks = link.visual});
    plan.surface.friction = link.friction.value_or(surface.friction);
    give_mass(plan, link, file.links[i], guess);
  }
  return plans;
}

}  // namespace wriggle::robot
