// A soft body's place in the Bullet world.
#pragma once

#include <wriggle/world.h>

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

class btSoftBody;
class btSoftMultiBodyDynamicsWorld;

namespace wriggle {

/// Owns a `btSoftBody` for as long as it is in the world. Its nodes are the body's: a model's
/// kernel works on a copy in its own layout, and takes over whatever others have done to them.
class __attribute__((visibility("default"))) BulletNodes {
 public:
  BulletNodes(World& world, std::span<const Vec3> nodes, std::span<const double> masses,
              std::span<const std::pair<int, int>> links);
  BulletNodes(const BulletNodes&) = delete;
  BulletNodes& operator=(const BulletNodes&) = delete;
  ~BulletNodes();

  [[nodiscard]] btSoftBody& body() const { return *body_; }

  void move(int node, const Vec3& position, const Vec3& velocity);

  /// What others have done to a node since it was last moved. Any force on it is then spent.
  struct Disturbance {
    Vec3 shift;
    Vec3 kick;
  };
  std::optional<Disturbance> take_disturbance(int node, double dt);

 private:
  btSoftMultiBodyDynamicsWorld* world_;
  std::unique_ptr<btSoftBody> body_;
  std::vector<Disturbance> stored_;  ///< Each node's place and velocity, as last moved.
};

}  // namespace wriggle
