// A soft body's place in the Bullet world.
#pragma once

#include <wriggle/world.h>

#include <memory>
#include <span>
#include <utility>

class btSoftBody;
class btSoftMultiBodyDynamicsWorld;

namespace wriggle {

/// Owns a `btSoftBody` for as long as it is in the world. Bullet leaves it alone unless it is
/// activated: a model's own kernel moves the nodes.
class Mirror {
 public:
  Mirror(World& world, std::span<const Vec3> nodes, std::span<const double> masses,
         std::span<const std::pair<int, int>> links);
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  ~Mirror();

  [[nodiscard]] btSoftBody& body() const { return *body_; }

  void move(int node, const Vec3& position, const Vec3& velocity);

  /// The change in a node's velocity from the force that others have left on it, as the user's hand
  /// does. The force is then gone.
  Vec3 take_kick(int node, double dt);

 private:
  btSoftMultiBodyDynamicsWorld* world_;
  std::unique_ptr<btSoftBody> body_;
};

}  // namespace wriggle
