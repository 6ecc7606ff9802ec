// The world as Bullet's own objects: a multibody for each tree and a collision object for each
// part. The Bullet engine steps them. Beside the native engine they are there only if a model asks
// for them, and follow the links.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "physics/collision/collisions.h"

class btMultiBody;
class btRigidBody;
class btSoftBody;
class btSoftMultiBodyDynamicsWorld;

namespace wriggle {

class BulletWorld;
class TableWorld;

class BulletScene {
 public:
  /// What stands for a tree.
  struct Tree {
    std::span<const TableLink> links;
    std::unique_ptr<btMultiBody> body{};  ///< Null for a lone link that no force moves.
    btCollisionObject* plain =
        nullptr;             ///< A model's own object, which the tree shows to the rest.
    bool kinematic = false;  ///< All its joints are exact, so its parts only push.
  };

  /// What a collision object is.
  struct Owner {
    Collider* part;  ///< The first, for a model's own object.
    bool plain;
  };

  BulletScene(TableWorld& tables, Collisions& collisions);
  BulletScene(const BulletScene&) = delete;
  BulletScene& operator=(const BulletScene&) = delete;
  ~BulletScene();

  [[nodiscard]] BulletWorld& world() const { return *world_; }
  [[nodiscard]] TableWorld& tables() const { return tables_; }
  [[nodiscard]] Collisions& collisions() const { return collisions_; }
  [[nodiscard]] std::span<const Tree> trees() const { return trees_; }
  /// Null for a soft body.
  [[nodiscard]] const Owner* owner_of(const btCollisionObject& object) const;

  /// Each tree in turn, once it has its colliders. Its links must outlive the scene.
  void add(std::span<const TableLink> tree, btCollisionObject* plain = nullptr);
  /// Makes kinematic each fixed tree whose joints are all exact. Bullet's solver would only come
  /// near.
  void find_kinematic_trees();

  /// Brings a tree's multibody or plain object to the tables.
  void follow(int tree);
  /// Puts the collision objects where their parts are, with room for a step.
  void place(bool scenery_too = false);

  /// The models' objects that no tree shows yet.
  [[nodiscard]] std::vector<btCollisionObject*> unknown_objects() const;
  /// Whether models have added anything that only the Bullet engine can step. Throws
  /// std::invalid_argument for what neither can.
  [[nodiscard]] bool needs_bullet() const;
  /// Throws std::runtime_error if a model has added or removed a body since it was built.
  void check_unchanged(bool in_bullet) const;

 private:
  void add_object(const Tree& tree, Collider& part);

  TableWorld& tables_;
  Collisions& collisions_;
  std::vector<Tree> trees_;
  std::vector<std::unique_ptr<btCollisionShape>> height_fields_;
  std::vector<std::unique_ptr<btCollisionObject>> objects_;  ///< For each collider; or null.
  std::unordered_map<const btCollisionObject*, Owner> owners_;
  std::unique_ptr<BulletWorld> world_;
};

}  // namespace wriggle
