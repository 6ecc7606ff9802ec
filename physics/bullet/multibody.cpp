#include "physics/bullet/multibody.h"

#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <wriggle/bullet.h>

#include <array>

namespace wriggle {
namespace {

/// Bullet's frame of a link is at its centre of mass, along its principal axes.
Pose tree_from_centre(const TableLink& link) {
  return link.tree_from_link * link.inertia.link_from_centre;
}

void set_up_link(btMultiBody& body, int i, const TableLink& link, const TableLink& parent) {
  const Pose centre_from_tree = inverse(tree_from_centre(link));
  const JointPlan& joint = link.joint_plan;
  const double mass = link.info().mass;
  const btVector3 moments = to_bullet(link.inertia.moments);
  const btQuaternion turn =
      to_bullet(centre_from_tree.orientation * tree_from_centre(parent).orientation);
  const btVector3 axis = to_bullet(centre_from_tree.orientation * normalized(joint.axis));
  const btVector3 to_pivot = to_bullet(inverse(tree_from_centre(parent)) * joint.anchor);
  const btVector3 from_pivot = to_bullet(-(centre_from_tree * joint.anchor));
  const int above = link.parent - 1;
  switch (joint.kind) {
    case JointPlan::Kind::hinge:
      return body.setupRevolute(i, mass, moments, above, turn, axis, to_pivot, from_pivot);
    case JointPlan::Kind::slider:
      return body.setupPrismatic(i, mass, moments, above, turn, axis, to_pivot, from_pivot, false);
    case JointPlan::Kind::ball:
      return body.setupSpherical(i, mass, moments, above, turn, to_pivot, from_pivot);
    case JointPlan::Kind::fixed:
      return body.setupFixed(i, mass, moments, above, turn, to_pivot, from_pivot);
  }
}

}  // namespace

std::unique_ptr<btMultiBody> make_multibody(std::span<const TableLink> tree) {
  const TableLink& root = tree[0];
  auto body = std::make_unique<btMultiBody>(static_cast<int>(tree.size()) - 1, root.info().mass,
                                            to_bullet(root.inertia.moments), !root.yields(), false);
  for (int i = 0; const TableLink& link : tree.subspan(1)) {
    set_up_link(*body, i++, link, tree[link.parent]);
  }
  body->finalizeMultiDof();
  // By default Bullet damps every link, and caps speeds and impulses.
  body->setLinearDamping(0);
  body->setAngularDamping(0);
  body->setMaxCoordinateVelocity(native::huge);
  body->setMaxAppliedImpulse(native::huge);
  follow_links(*body, tree);
  return body;
}

void follow_links(btMultiBody& body, std::span<const TableLink> tree) {
  const Pose base = tree[0].pose() * tree[0].inertia.link_from_centre;
  body.setBasePos(to_bullet(base.position));
  body.setWorldToBaseRot(to_bullet(inverse(base.orientation)));
  body.setBaseVel(to_bullet(tree[0].velocity_at(base.position)));
  body.setBaseOmega(to_bullet(tree[0].spin()));
  for (int i = 0; const TableLink& link : tree.subspan(1)) {
    const std::span<const Axis> axes = link.joint;
    if (axes.size() == 1) {
      body.setJointPos(i, axes[0].angle);
      body.setJointVel(i, axes[0].rate);
    } else if (axes.size() == 3) {
      const Quat centre_from_link = inverse(link.inertia.link_from_centre.orientation);
      const Quat q = native::turn_by(
          centre_from_link * Vec3{axes[0].angle, axes[1].angle, axes[2].angle}, 1.0);
      const Vec3 rates = centre_from_link * Vec3{axes[0].rate, axes[1].rate, axes[2].rate};
      body.setJointPosMultiDof(i, std::array{q.x, q.y, q.z, q.w}.data());
      body.setJointVelMultiDof(i, std::array{rates.x, rates.y, rates.z}.data());
    }
    ++i;
  }
}

TreeBase read_multibody(const btMultiBody& body, std::span<const TableLink> tree) {
  for (int i = 0; const TableLink& link : tree.subspan(1)) {
    link.set_joint(body.getJointPosMultiDof(i), body.getJointVelMultiDof(i));
    ++i;
  }
  return {{from_bullet(body.getBasePos()), inverse(from_bullet(body.getWorldToBaseRot()))},
          from_bullet(body.getBaseOmega()),
          from_bullet(body.getBaseVel())};
}

}  // namespace wriggle
