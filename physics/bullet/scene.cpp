#include "physics/bullet/scene.h"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

#include <algorithm>
#include <stdexcept>

#include "physics/bullet/multibody.h"
#include "physics/bullet/world.h"
#include "physics/world/world.h"

namespace wriggle {
namespace {

/// Bullet centres a height field between its bounds, so they are made to lie evenly about 0.
std::unique_ptr<btCollisionShape> triangles_of(const HeightField& field) {
  const double extent = std::max(-field.lowest, field.highest);
  auto shape = std::make_unique<btHeightfieldTerrainShape>(
      field.columns, field.rows, field.heights.data(), -extent, extent, 2, false);
  shape->setLocalScaling({field.cell_x, field.cell_y, 1});
  return shape;
}

bool is_soft(const btCollisionObject& object) { return btSoftBody::upcast(&object) != nullptr; }

}  // namespace

BulletScene::BulletScene(TableWorld& tables, Collisions& collisions)
    : tables_(tables), collisions_(collisions), world_(std::make_unique<BulletWorld>(*this)) {}

BulletScene::~BulletScene() = default;

const BulletScene::Owner* BulletScene::owner_of(const btCollisionObject& object) const {
  const auto found = owners_.find(&object);
  return found != owners_.end() ? &found->second : nullptr;
}

void BulletScene::add(std::span<const TableLink> tree, btCollisionObject* plain) {
  Tree& added = trees_.emplace_back(Tree{.links = tree, .plain = plain});
  if (plain == nullptr && (tree.size() > 1 || tree[0].yields())) {
    added.body = make_multibody(tree);
    world_->addMultiBody(added.body.get());
  }
  for (std::size_t i = objects_.size(); i < collisions_.colliders.size(); ++i) {
    Collider& part = collisions_.colliders[i];
    if (part.link.tree() != tree[0].tree()) break;
    objects_.emplace_back();
    if (plain != nullptr) {
      owners_.try_emplace(plain, Owner{&part, true});
    } else {
      add_object(added, part);
    }
  }
}

// A link has a collision object for each part, since a compound's contacts could not be restored.
void BulletScene::add_object(const Tree& tree, Collider& part) {
  btCollisionShape* shape = part.shape.field
                                ? height_fields_.emplace_back(triangles_of(*part.shape.field)).get()
                                : part.solid.get();
  std::unique_ptr<btCollisionObject>& object = objects_[part.index];
  const bool moves = part.link.info().moves;
  if (part.link.yields() && !tree.kinematic) {
    object = std::make_unique<btMultiBodyLinkCollider>(tree.body.get(),
                                                       part.link.index - tree.links[0].index - 1);
    object->setCollisionFlags(0);
  } else {
    object = std::make_unique<btRigidBody>(0, nullptr, shape);
    object->setCollisionFlags(moves ? btCollisionObject::CF_KINEMATIC_OBJECT
                                    : btCollisionObject::CF_STATIC_OBJECT);
  }
  if (!part.link.surface().solid) {
    object->setCollisionFlags(object->getCollisionFlags() |
                              btCollisionObject::CF_NO_CONTACT_RESPONSE);
  }
  object->setCollisionShape(shape);
  object->setWorldTransform(to_bullet(part.current_pose()));
  object->setFriction(part.link.surface().friction);
  object->forceActivationState(DISABLE_DEACTIVATION);
  owners_[object.get()] = {&part, false};
  world_->addCollisionObject(
      object.get(), moves ? btBroadphaseProxy::DefaultFilter : btBroadphaseProxy::StaticFilter,
      btBroadphaseProxy::AllFilter);
}

void BulletScene::find_kinematic_trees() {
  const native::System<double>& s = tables_.system();
  for (int t = 0; Tree & tree : trees_) {
    const native::TreeIndex& index = s.tree_index[t++];
    const auto exact = [](const native::NodeIndex& node) {
      return node.parent < 0 || node.law == native::DriveLaw::exact;
    };
    if (!tree.body || tree.kinematic || index.floats() ||
        !std::all_of(s.node_index.data + index.first_node, s.node_index.data + index.end_node,
                     exact)) {
      continue;
    }
    tree.kinematic = true;
    world_->removeMultiBody(tree.body.get());
    for (Collider& part : collisions_.colliders) {
      if (part.link.tree() != t - 1) continue;
      owners_.erase(objects_[part.index].get());
      world_->removeCollisionObject(objects_[part.index].get());
      add_object(tree, part);
    }
  }
}

void BulletScene::follow(int tree) {
  const auto& [links, body, plain, kinematic] = trees_[tree];
  if (body) follow_links(*body, links);
  if (plain == nullptr || (plain->isKinematicObject() && !tables_.restoring)) return;
  const btTransform place = to_bullet(links[0].pose());
  plain->setWorldTransform(place);
  if (btRigidBody* rigid = btRigidBody::upcast(plain)) {
    rigid->setLinearVelocity(to_bullet(links[0].velocity_at(links[0].pose().position)));
    rigid->setAngularVelocity(to_bullet(links[0].spin()));
    rigid->setInterpolationWorldTransform(place);
    rigid->setCenterOfMassTransform(place);
    if (rigid->getMotionState() != nullptr) rigid->getMotionState()->setWorldTransform(place);
  }
}

void BulletScene::place(bool scenery_too) {
  const double dt = tables_.system().dt();
  const double fall = norm(tables_.gravity()) * dt;
  for (Collider& part : collisions_.colliders) {
    btCollisionObject* object = objects_[part.index].get();
    if (object != nullptr) object->setFriction(part.link.surface().friction);
    if (part.link.info().moves) {
      part.look_ahead(dt, fall);
    } else if (!scenery_too) {
      continue;
    }
    if (object == nullptr) continue;
    object->setWorldTransform(to_bullet(part.pose));
    if (btRigidBody* rigid = btRigidBody::upcast(object)) {
      rigid->setLinearVelocity(to_bullet(part.link.velocity_at(part.pose.position)));
      rigid->setAngularVelocity(to_bullet(part.link.spin()));
    }
    world_->update_bounds(*object, part.reach);
  }
}

std::vector<btCollisionObject*> BulletScene::unknown_objects() const {
  std::vector<btCollisionObject*> unknown;
  const btCollisionObjectArray& objects = world_->getCollisionObjectArray();
  for (int i = 0; i < objects.size(); ++i) {
    if (!is_soft(*objects[i]) && !owners_.contains(objects[i])) unknown.push_back(objects[i]);
  }
  return unknown;
}

bool BulletScene::needs_bullet() const {
  const auto own =
      std::ranges::count_if(trees_, [](const Tree& t) { return t.body && !t.kinematic; });
  if (world_->getNumMultibodies() != own) {
    throw std::invalid_argument(
        "it put a btMultiBody straight into Bullet; give World::add a TreePlan, which makes one");
  }
  const btSoftBodyArray& soft = world_->getSoftBodyArray();
  for (int i = 0; i < soft.size(); ++i) {
    if (meets_others(*soft[i])) return true;
  }
  return world_->getNumCollisionObjects() - soft.size() > std::ssize(owners_) ||
         world_->getNumConstraints() + world_->getNumMultiBodyConstraints() > 0 ||
         world_->actions().size() > 0 || std::ranges::any_of(trees_, &Tree::plain);
}

void BulletScene::check_unchanged(bool in_bullet) const {
  if (world_->getNumCollisionObjects() - world_->getSoftBodyArray().size() != std::ssize(owners_) ||
      world_->lost_an_object) {
    throw std::runtime_error(
        "a model added a body to Bullet, or removed one, in mid-run; only those that are there "
        "once "
        "it is built can be drawn and saved");
  }
  if (!in_bullet && needs_bullet()) {
    throw std::runtime_error(
        "a model added an object of Bullet's in mid-run, which needs `world.engine: bullet`");
  }
}

btSoftMultiBodyDynamicsWorld& bullet_world(World& world) {
  return static_cast<TableWorld&>(world).bullet_for_model().world();
}

const btMultiBody* bullet_body(const Link& link) {
  const auto& own = static_cast<const TableLink&>(link);
  return own.world->bullet_for_model().trees()[own.tree()].body.get();
}

}  // namespace wriggle
