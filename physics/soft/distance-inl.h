// The distance from points to an obstacle. Included once for each instruction set.
#if defined(WRIGGLE_SOFT_DISTANCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_SOFT_DISTANCE_INL_H
#undef WRIGGLE_SOFT_DISTANCE_INL_H
#else
#define WRIGGLE_SOFT_DISTANCE_INL_H
#endif

#include "physics/collision/hull.h"
#include "physics/soft/simd-inl.h"
#include "physics/soft/surroundings.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

/// Negative inside. The normal points away from the obstacle.
template <class Tag>
struct Distance : Space<Tag> {
  using S = Space<Tag>;
  using S::all, S::dot, S::length;
  using typename S::Point, typename S::T, typename S::V;

  V distance;
  Point normal;

  /// Beyond `reach`, a hull may seem nearer than it is, and another mesh further.
  HWY_INLINE Distance(const Obstacle& obstacle, const Point& point, V reach) : distance(all(0)) {
    if (!obstacle.convex()) {
      to_mesh(obstacle, point, reach, hn::FirstN(Tag(), S::width));
      return;
    }
    auto unsure = all(0) > all(0);
    if (obstacle.hull != nullptr) {
      unsure = to_planes(*obstacle.hull, local(obstacle, point), reach);
    } else {
      to_primitive(*obstacle.shape, local(obstacle, point));
    }
    turn_normal(obstacle.axes);
    if (!hn::AllFalse(Tag(), unsure)) to_mesh(obstacle, point, reach, unsure);
  }

  HWY_INLINE Distance(const Primitive& obstacle, const Point& point, V /*reach*/)
      : distance(all(0)) {
    to_primitive(obstacle, local(obstacle, point));
    turn_normal(obstacle.axes);
  }

 private:
  template <class Placed>
  static HWY_INLINE Point local(const Placed& obstacle, const Point& point) {
    const Point offset = point - all(obstacle.centre);
    return {dot(offset, all(obstacle.axes[0])), dot(offset, all(obstacle.axes[1])),
            dot(offset, all(obstacle.axes[2]))};
  }

  HWY_INLINE void turn_normal(const std::array<Vec3, 3>& axes) {
    const Point own = normal;
    normal = all(axes[0]) * own.x;
    normal.add(own.y, all(axes[1]));
    normal.add(own.z, all(axes[2]));
  }

  template <class Shaped>
  HWY_INLINE void to_primitive(const Shaped& shape, const Point& p) {
    const V half = all(shape.length / 2);
    if (shape.kind == Shape::Kind::plane) {
      distance = p.z;
      normal = all(Vec3{0, 0, 1});
    } else if (shape.kind == Shape::Kind::box) {
      to_faces({hn::Abs(p.x) - all(shape.size.x / 2), hn::Abs(p.y) - all(shape.size.y / 2),
                hn::Abs(p.z) - all(shape.size.z / 2)});
      normal = {hn::CopySign(normal.x, p.x), hn::CopySign(normal.y, p.y),
                hn::CopySign(normal.z, p.z)};
    } else if (shape.kind == Shape::Kind::cylinder) {
      const V out = length({p.x, p.y, all(0)});
      to_faces({out - all(shape.radius), all(-1e9), hn::Abs(p.z) - half});
      normal = {normal.x * p.x / out, normal.x * p.y / out, hn::CopySign(normal.z, p.z)};
    } else {
      const bool sphere = shape.kind == Shape::Kind::sphere;
      const Point out{p.x, p.y, sphere ? p.z : p.z - S::clamp(p.z, hn::Neg(half), half)};
      const V size = length(out);
      distance = size - all(shape.radius);
      normal = out * (all(1) / size);
    }
  }

  /// From how far the point is beyond each of three faces that meet at right angles.
  HWY_INLINE void to_faces(const Point& beyond) {
    const V zero = all(0);
    const V most = hn::Max(hn::Max(beyond.x, beyond.y), beyond.z);
    const auto outside = most > zero;
    const Point over{hn::Max(beyond.x, zero), hn::Max(beyond.y, zero), hn::Max(beyond.z, zero)};
    const Point nearest{hn::IfThenElseZero(beyond.x == most, all(1)),
                        hn::IfThenElseZero(beyond.y == most, all(1)),
                        hn::IfThenElseZero(beyond.z == most, all(1))};
    const Point out{hn::IfThenElse(outside, over.x, nearest.x),
                    hn::IfThenElse(outside, over.y, nearest.y),
                    hn::IfThenElse(outside, over.z, nearest.z)};
    const V size = length(out);
    distance = hn::IfThenElse(outside, size, most);
    normal = out * (all(1) / size);
  }

  /// The furthest plane gives the distance, but for points off an edge or a corner. Returns those.
  HWY_INLINE hn::Mask<Tag> to_planes(const Hull& hull, const Point& p, V reach) {
    distance = all(-1e9);
    for (const Hull::Face& face : hull.faces) {
      const Point way = all(face.normal);
      const V beyond = dot(way, p) - all(face.offset);
      const auto further = beyond > distance;
      distance = hn::Max(distance, beyond);
      normal = {hn::IfThenElse(further, way.x, normal.x), hn::IfThenElse(further, way.y, normal.y),
                hn::IfThenElse(further, way.z, normal.z)};
    }
    const auto near = hn::And(distance > all(0), distance < reach);
    if (hn::AllFalse(Tag(), near)) return near;
    const Point foot = p - normal * distance;
    V outside = all(0);
    for (const Hull::Face& face : hull.faces)
      outside = hn::Max(outside, dot(all(face.normal), foot) - all(face.offset));
    return hn::And(near, outside > distance * all(0.002));
  }

  HWY_INLINE void to_mesh(const Obstacle& obstacle, const Point& point, V reach,
                          hn::Mask<Tag> wanted) {
    constexpr int n = S::width;
    T given[4 * n];
    T found[4 * n];
    S::put(given, n, point);
    S::put(given + 3 * n, hn::IfThenElse(wanted, reach, all(-1)));
    S::put(found, n, normal);
    S::put(found + 3 * n, distance);
    for (int i = 0; i < n; ++i) {
      if (given[3 * n + i] < 0) continue;
      const Obstacle::Gap gap =
          obstacle.mesh_gap({given[i], given[n + i], given[2 * n + i]}, given[3 * n + i]);
      for (int axis = 0; axis < 3; ++axis) found[axis * n + i] = static_cast<T>(gap.normal[axis]);
      found[3 * n + i] = static_cast<T>(gap.distance);
    }
    normal = S::get(found, n);
    distance = S::get(found + 3 * n);
  }
};

}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
