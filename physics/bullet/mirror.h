// The Bullet world beside the native engine, which is made only when a model asks for it. It holds
// soft bodies, the parts' collision objects, and for each tree a multibody that follows the links.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "physics/native/link.h"

class btCollisionWorld;
class btMultiBody;
class btSoftMultiBodyDynamicsWorld;

namespace wriggle {

class BulletMirror {
 public:
  BulletMirror();
  BulletMirror(const BulletMirror&) = delete;
  BulletMirror& operator=(const BulletMirror&) = delete;
  ~BulletMirror();

  [[nodiscard]] btSoftMultiBodyDynamicsWorld& world();
  [[nodiscard]] btCollisionWorld& collision_world();
  void set_gravity(const Vec3& gravity);

  [[nodiscard]] bool mirrors() const { return parts_ != nullptr; }
  void begin_mirroring(const Vec3& gravity);

  /// Each tree in turn. Its links must outlive the mirror.
  void add(std::span<const NativeLink> tree);
  /// Null for a lone fixed or guided link.
  [[nodiscard]] const btMultiBody* body_of(int tree) const { return trees_[tree].body.get(); }
  void follow();

  /// Moves the soft bodies that are active. A model with a kernel of its own disables its body.
  void step_soft_bodies(double dt);

  /// As `Engine::check_contents`.
  void check_contents() const;

 private:
  struct Parts;
  struct Tree {
    std::span<const NativeLink> links;
    std::unique_ptr<btMultiBody> body;
  };

  std::vector<Tree> trees_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace wriggle
