// Finds the pairs of parts that may be near enough to touch in a step. Bullet's tree of boxes pairs
// up whole bodies. Each pair of them remembers how far apart its parts were, and looks again only
// when the bodies have moved that far. None of this is state: it only skips what cannot touch.
#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvtBroadphase.h>

#include <deque>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "physics/collision/collider.h"

namespace wriggle {

/// Whether the rules of their links and trees let two parts touch.
bool can_touch(const Collider& a, const Collider& b);

class Broadphase final : private btOverlapFilterCallback {
 public:
  using Pair = std::pair<int, int>;  ///< Of colliders. A ground is the second.

  Broadphase();
  Broadphase(const Broadphase&) = delete;
  Broadphase& operator=(const Broadphase&) = delete;
  ~Broadphase() override;

  /// The colliders of one tree, which must outlive it.
  void add(std::span<Collider* const> tree);
  void exempt(const Collider& a, const Collider& b);
  [[nodiscard]] bool exempts(const Collider& a, const Collider& b) const;

  /// After scenery has been moved.
  void replace_all();

  /// Sorted. Their colliders have looked ahead.
  const std::vector<Pair>& find(double dt, const Vec3& gravity);

  [[nodiscard]] double jolt_of(const TableLink& link) const {
    const auto found = jolts.find(link.tree());
    return found != jolts.end() ? found->second : 0;
  }

  std::map<int, double> jolts;  ///< m/s that a tree may gain in this step by being struck.

 private:
  /// The parts of a body that moves, or one part of the scenery or of a ground.
  struct Cluster {
    std::vector<Collider*> parts;
    int index;
    bool lone;
    btBroadphaseProxy* proxy = nullptr;
    Aabb fat_bounds{};  ///< What the tree has, which serves until the body may leave it.
    Vec3 centre{};
    double radius = 0;
    double reach = 0;  ///< These two are as a collider's, for any of its parts.
    double stray = 0;

    [[nodiscard]] const TableLink& link() const { return parts[0]->link; }
    [[nodiscard]] Aabb bounds() const;
  };

  struct PartPair {
    Collider* a;
    Collider* b;
    double clearance = 0;  ///< m at least, as the bodies lay when it was last looked at.
    Vec3 axis{};           ///< That separated them, in the second's frame; or zero.
    long seen_in = -1;     ///< The last step in which they were found near.
  };

  struct Neighbours {
    Pair clusters;
    std::vector<PartPair> pairs{};
    double clearance = 0;
    Pose second_from_first{};
  };

  bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override;
  void follow(Cluster& cluster);
  void fatten(Cluster& cluster);
  void list_neighbours();
  [[nodiscard]] Neighbours meet(const Pair& clusters) const;
  void look_at_ground(const Neighbours& neighbours);
  void look_at_solids(Neighbours& neighbours);
  [[nodiscard]] double measure(PartPair& pair);
  void place(Collider& collider) const;

  btDbvtBroadphase tree_;
  std::deque<Cluster> clusters_;
  std::vector<Cluster*> moving_;
  std::vector<Pair> exempt_;            ///< Sorted; parts that pass through each other.
  std::vector<Neighbours> neighbours_;  ///< Sorted; clusters whose fat bounds overlap.
  bool stale_ = true;                   ///< Whether fat bounds have moved since they were listed.
  std::vector<Pair> found_;
  double dt_ = 0;
  double fall_ = 0;
  long step_ = 0;
};

}  // namespace wriggle
