// A convex part or one triangle of a mesh, where it is now.
#pragma once

#include <LinearMath/btTransform.h>

#include <array>
#include <optional>
#include <span>

#include "physics/collision/collider.h"

class btConvexShape;

namespace wriggle {

/// A point, an edge or a convex polygon. It is sized for one to be clipped by another.
struct Feature {
  std::array<Vec3, 36> points;
  int count = 0;
  Vec3 normal;  ///< Of a polygon; outward.

  void add(const Vec3& point) { points[count++] = point; }
  [[nodiscard]] bool is_face() const { return count > 2; }
};

struct Convex {
  explicit Convex(const Collider& whole);
  /// `shape` is the triangle's in the mesh's frame, and its margin rounds it.
  Convex(const Collider& mesh, const btConvexShape& shape, const std::array<Vec3, 3>& own_corners);

  /// The point that lies furthest along a unit vector.
  [[nodiscard]] Vec3 support(const Vec3& direction) const;

  /// The outward normal of the flat side that looks most nearly that way, if it has one.
  [[nodiscard]] std::optional<Vec3> face_normal(const Vec3& direction) const;

  /// What it would lie on, on a plane that is that way.
  [[nodiscard]] Feature feature(const Vec3& direction) const;

  /// How its surface moves at a point. Spin that takes the shape into itself does not count.
  [[nodiscard]] Vec3 velocity_at(const Vec3& point) const;

  const Collider& part;
  const btConvexShape& solid;
  double rounding = 0;
  std::optional<std::array<Vec3, 3>> triangle{};  ///< In the world.
};

/// Where two things are nearest, or deepest in each other.
struct Gap {
  Vec3 point;       ///< On the first.
  Vec3 normal;      ///< From the second to the first.
  double distance;  ///< Negative where they overlap.
};

/// By Bullet's GJK, with `a` moved by `shift` and then drawn out along `sweep`.
std::optional<Gap> nearest(const Convex& a, const Convex& b, const Vec3& shift = {},
                           const Vec3& sweep = {});

/// Visits the element of `items` that has the highest `score(item, u)`, for each of eight
/// directions `u` round `normal`, in their order and each at most once.
template <class Item, class Score, class Visit>
void for_each_outermost(std::span<Item> items, const Vec3& normal, const Score& score,
                        const Visit& visit) {
  // They lie askew, so that the sides of a square do not tie.
  const Vec3 x = native::perpendicular_to(normal);
  Vec3 u = 0.9238795325 * x + 0.3826834324 * cross(normal, x);
  const Item* first = nullptr;
  const Item* last = nullptr;
  for (int i = 0; i < 8 && !items.empty(); ++i, u = 0.7071067812 * (u + cross(normal, u))) {
    Item& best = *std::ranges::max_element(items, {}, [&](const Item& it) { return score(it, u); });
    if (&best != first && &best != last) visit(best);
    last = &best;
    if (first == nullptr) first = last;
  }
}

}  // namespace wriggle
