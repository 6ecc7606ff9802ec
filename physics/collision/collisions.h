// The colliders of a world, and its contacts. The contact cache is ours, not Bullet's: it is kept
// in the order of the colliders' numbers, whatever order the broadphase finds pairs in, and it is
// small enough to save. That is what makes a snapshot in mid-contact exact.
#pragma once

#include <deque>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "physics/collision/broadphase.h"
#include "physics/collision/narrowphase.h"

namespace wriggle {

class Collisions {
 public:
  using Pair = Broadphase::Pair;

  Collisions() = default;
  Collisions(const Collisions&) = delete;
  Collisions& operator=(const Collisions&) = delete;

  void add(std::span<TableLink> tree);
  void exempt(const Link& a, const Link& b);

  [[nodiscard]] bool exempts(const Collider& a, const Collider& b) const {
    return broadphase_.exempts(a, b);
  }

  /// All that could ever touch.
  [[nodiscard]] std::vector<Pair> possible_pairs() const;

  /// Finds the contacts that could bear on a step of `dt`.
  void find(double dt, const Vec3& gravity);

  /// How far up `model` has to move to just touch `ground` from above; none if it is not over it.
  [[nodiscard]] std::optional<double> rest_height(std::string_view model, std::string_view ground);

  /// Brings a model's colliders to where its links are, scenery too.
  void replace(std::string_view model);

  /// The first hit on a part of a link that `wanted` accepts.
  [[nodiscard]] std::optional<RayHit> cast(const Vec3& from, const Vec3& to,
                                           const std::function<bool(const Link&)>& wanted) const;

  void state(State& state);

  std::deque<Collider> colliders;
  std::vector<Contact> contacts;

 private:
  void find_within_reach(double dt, const Vec3& gravity);
  [[nodiscard]] bool raise_jolts(double dt);

  Broadphase broadphase_;
  bool possible_ = false;  ///< Whether any two colliders could ever touch.
  std::vector<Contact> previous_;
};

}  // namespace wriggle
