// From a plan to a tree and its Bullet multibody.
#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <wriggle/bullet.h>

#include <array>
#include <stdexcept>

#include "physics/mass.h"
#include "physics/tree.h"

namespace wriggle {
namespace {

using Root = TreePlan::Root;
using JointKind = JointPlan::Kind;

std::bitset<6> freedoms_of(Root root) {
  if (root == Root::free) return 0b111111;
  return root == Root::planar ? 0b011100 : 0;  // Turning about z, and moving along x and y.
}

std::size_t axis_count(const LinkPlan& link) {
  if (link.parent < 0 || link.joint.kind == JointKind::fixed) return 0;
  return link.joint.kind == JointKind::ball ? 3 : 1;
}

void check_shape(const TreePlan& plan) {
  if (plan.links.empty()) throw std::invalid_argument("a tree needs a link");
  if (plan.root == Root::guided && plan.links.size() > 1) {
    throw std::invalid_argument("a guided tree has only one link");
  }
  for (int i = 0; const LinkPlan& link : plan.links) {
    if (link.parent >= i || (link.parent < 0 && i > 0)) {
      throw std::invalid_argument("the parent of link '" + link.name + "' must come before it");
    }
    ++i;
  }
}

}  // namespace

Tree::Tree(const TreePlan& plan, const std::string& model)
    : articulation(freedoms_of(plan.root)),
      self_collision(plan.self_collision),
      meets_scenery(plan.meets_scenery),
      root_(plan.root) {
  check_shape(plan);
  describe_links(plan, model);
  check_masses();
  const Pose world_from_root =
      plan.placement.world_from_model * plan.links[0].tree_from_link * links[0].link_from_centre;
  origin_ = world_from_root.position;
  links[0].orientation = world_from_root.orientation;
  if (floats() || links.size() > 1) make_body(plan);
  refresh();
  set_root_velocity(plan.placement.velocity, {});
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i].drive.target = memory[i].set_point = axes[i].angle;
  }
}

Tree::~Tree() = default;

void Tree::describe_links(const TreePlan& plan, const std::string& model) {
  std::size_t count = 0;
  for (const LinkPlan& link : plan.links) count += axis_count(link);
  axes.resize(count);
  memory.resize(count);
  articulation.nodes.reserve(count + 1);
  links.resize(plan.links.size());

  for (std::size_t i = 0; i < links.size(); ++i) {
    const LinkPlan& given = plan.links[i];
    const Inertia inertia = given.inertia ? *given.inertia : inertia_of(given.parts, given.mass);
    const Pose centre_from_tree = inverse(given.tree_from_link * inertia.link_from_centre);
    TreeLink& link = links[i];
    link.tree = this;
    link.index = static_cast<int>(i);
    link.parent = given.parent;
    link.material = given.surface;
    link.link_from_centre = inertia.link_from_centre;
    link.centre_from_link = inverse(inertia.link_from_centre);
    link.moments = inertia.moments;
    link.hinge = {given.joint.kind, centre_from_tree * given.joint.anchor,
                  centre_from_tree.orientation * normalized(given.joint.axis), given.joint.angle,
                  given.joint.turn};
    link.joint = std::span(axes).subspan(articulation.nodes.size() - 1, axis_count(given));
    link.node = i == 0 ? 0 : links[link.parent].node;
    for (std::size_t k = 0; k < link.joint.size(); ++k) {
      link.node = articulation.add_node(link.node);
    }
    link.description = {model,
                        given.name,
                        given.parts,
                        given.mass,
                        articulation.mobile(link.node) || root_ == Root::guided,
                        given.looks,
                        i == 0 ? "" : plan.links[link.parent].name};
    mass_ += given.mass;
  }
}

void Tree::check_masses() const {
  std::vector<double> carried(links.size());
  for (std::size_t i = links.size(); i-- > 0;) {
    const TreeLink& link = links[i];
    carried[i] += link.description.mass;
    if (carried[i] <= 0 && (i == 0 ? floats() : !link.joint.empty())) {
      throw InvalidParameter(
          link.description.name,
          "link '" + link.description.name + "' moves, so it or a link beyond it needs a mass");
    }
    if (i > 0) carried[link.parent] += carried[i];
  }
}

void Tree::make_body(const TreePlan& plan) {
  body_ = std::make_unique<btMultiBody>(static_cast<int>(links.size()) - 1, plan.links[0].mass,
                                        to_bullet(links[0].moments), !floats(), false);
  body_->setBasePos(to_bullet(origin_));
  body_->setWorldToBaseRot(to_bullet(inverse(links[0].orientation)));
  const auto tree_from_centre = [&](int i) {
    return plan.links[i].tree_from_link * links[i].link_from_centre;
  };
  for (const TreeLink& link : std::span(links).subspan(1)) {
    const Pose parent_from_centre =
        inverse(tree_from_centre(link.parent)) * tree_from_centre(link.index);
    const int i = link.index - 1;
    const int parent = link.parent - 1;
    const double mass = link.description.mass;
    const btVector3 moments = to_bullet(link.moments);
    const btQuaternion turn = to_bullet(inverse(parent_from_centre.orientation));
    const btVector3 axis = to_bullet(link.hinge.axis);
    const btVector3 to_pivot = to_bullet(parent_from_centre * link.hinge.anchor);
    const btVector3 from_pivot = to_bullet(-link.hinge.anchor);
    switch (link.hinge.kind) {
      case JointKind::hinge:
        body_->setupRevolute(i, mass, moments, parent, turn, axis, to_pivot, from_pivot);
        break;
      case JointKind::slider:
        body_->setupPrismatic(i, mass, moments, parent, turn, axis, to_pivot, from_pivot, false);
        break;
      case JointKind::ball:
        body_->setupSpherical(i, mass, moments, parent, turn, to_pivot, from_pivot);
        break;
      case JointKind::fixed:
        body_->setupFixed(i, mass, moments, parent, turn, to_pivot, from_pivot);
        break;
    }
  }
  body_->finalizeMultiDof();
  for (const TreeLink& link : links) {
    if (link.joint.size() == 1) body_->setJointPos(link.index - 1, link.hinge.angle);
    if (const double angle = norm(link.hinge.turn); link.joint.size() == 3 && angle > 0) {
      const Quat q = rotation(link.centre_from_link.orientation * link.hinge.turn / angle, angle);
      body_->setJointPosMultiDof(link.index - 1, std::array{q.x, q.y, q.z, q.w}.data());
    }
  }
}

}  // namespace wriggle
