// The convex shapes, without branches on reals: supports, feet and signed distances.
#pragma once

#include "physics/lanes/contact_tables.h"

namespace wriggle::native {

/// A geom where it is now.
template <class T>
struct Solid {
  ShapeKind kind;
  const ShapeData& data;
  const Vector<T>& half;
  Vector<T> centre;
  Rotation<T> axes;

  [[nodiscard]] WRIGGLE_INLINE bool round() const {
    return kind == ShapeKind::sphere || kind == ShapeKind::capsule;
  }
  /// A round shape is a segment, its core, grown by this.
  [[nodiscard]] WRIGGLE_INLINE T rounding() const { return round() ? half.x : T(0); }
  [[nodiscard]] WRIGGLE_INLINE Vector<T> half_segment() const { return (half.z - half.x) * axes.z; }
  [[nodiscard]] WRIGGLE_INLINE Vector<T> at(const Vector<T>& own) const {
    return axes.times_plus(own, centre);
  }
};

template <class T>
WRIGGLE_INLINE T with_sign(T size, T sign) {
  return select(sign < T(0), -size, size);
}

template <class T>
WRIGGLE_KERNEL Vector<T> furthest_vertex(const ShapeData& mesh, const Vector<T>& direction) {
  Vector<T> best = zero<T>();
  T most = T(-huge);
  for (const float* v = mesh.numbers; v != mesh.numbers + 3 * mesh.rows; v += 3) {
    const Vector<T> vertex{T(v[0]), T(v[1]), T(v[2])};
    const T reach = dot(vertex, direction);
    best = select(reach > most, vertex, best);
    most = max(reach, most);
  }
  return best;
}

/// The point of its core that lies furthest along `direction`.
template <class T>
WRIGGLE_INLINE Vector<T> support(const Solid<T>& g, const Vector<T>& direction) {
  if (g.kind == ShapeKind::sphere) return g.centre;
  if (g.kind == ShapeKind::capsule) {
    return mad(with_sign(g.half.z - g.half.x, dot(g.axes.z, direction)), g.axes.z, g.centre);
  }
  const Vector<T> d = g.axes.back(direction);
  if (g.kind == ShapeKind::mesh) return g.at(furthest_vertex<T>(g.data, d));
  const T z = with_sign(g.half.z, d.z);
  if (g.kind == ShapeKind::box)
    return g.at({with_sign(g.half.x, d.x), with_sign(g.half.y, d.y), z});
  const T scale = g.half.x / sqrt(mad(d.x, d.x, mad(d.y, d.y, T(1e-30))));
  return g.at({scale * d.x, scale * d.y, z});
}

template <class T>
struct Foot {
  Vector<T> point;
  Mask<T> counts;
};

/// Foot `k` of `foot_count`, for a surface whose normal is `up`. The lowest point is among them.
template <class T>
WRIGGLE_INLINE Foot<T> foot(const Solid<T>& g, int k, const Vector<T>& up) {
  const Mask<T> always = T(0) < T(1);
  const T first = T(k % 2 == 0 ? 1 : -1);
  if (g.round()) return {nmad(g.half.x, up, mad(first, g.half_segment(), g.centre)), always};

  const Vector<T> n = g.axes.back(up);
  if (g.kind == ShapeKind::box) {
    // The corners of the face that looks down. Opposite ones follow each other, which lets the
    // solver level it sooner.
    const T second = k < 2 ? first : -first;
    const Mask<T> on_z = abs(n.z) >= max(abs(n.x), abs(n.y));
    const Mask<T> on_x = !on_z && abs(n.x) >= abs(n.y);
    const Mask<T> on_y = !on_z && !on_x;
    return {g.at({select(on_x, with_sign(g.half.x, -n.x), first * g.half.x),
                  select(on_y, with_sign(g.half.y, -n.y), select(on_x, first, second) * g.half.y),
                  select(on_z, with_sign(g.half.z, -n.z), second * g.half.z)}),
            always};
  }
  if (g.kind == ShapeKind::mesh) {
    // The lowest vertex, and those that a slight tilt to each side would make the lowest.
    const Vector<T> u = perpendicular_to(n);
    const T along = T(k == 4 ? 0 : k < 2 ? 0.03 : 0.02) * first;
    const T across = T(k == 4 ? 0 : k < 2 ? 0.02 : -0.03) * first;
    return {g.at(furthest_vertex<T>(g.data, mad(along, u, mad(across, cross(n, u), -n)))), always};
  }
  // A cylinder has the lowest point of each rim and, where it stands on one, four more of that.
  const T lean = sqrt(mad(n.x, n.x, n.y * n.y));
  if (k < 2) {
    const T scale = -g.half.x / max(lean, T(1e-4));
    return {g.at({scale * n.x, scale * n.y, first * g.half.z}), lean > T(1e-4)};
  }
  const T spoke = first * g.half.x;
  return {g.at({k < 4 ? spoke : T(0), k < 4 ? T(0) : spoke, with_sign(g.half.z, -n.z)}),
          lean < T(0.3)};
}

template <class T>
struct SignedDistance {
  T distance;
  Vector<T> normal;  ///< Outward, at the nearest point of the surface.
};

/// For a mesh it is the distance to the furthest of its faces' planes, which is less near an edge.
template <class T>
WRIGGLE_KERNEL SignedDistance<T> distance_to(const Solid<T>& g, const Vector<T>& point) {
  Vector<T> p = g.axes.back(point - g.centre);
  if (g.round()) {
    p.z = p.z - clamp(p.z, g.half.x - g.half.z, g.half.z - g.half.x);
    return {norm(p) - g.half.x, g.axes * direction_of(p, Vector<T>{T(1), T(0), T(0)})};
  }
  if (g.kind == ShapeKind::mesh) {
    SignedDistance<T> best{T(-huge), zero<T>()};
    const float* faces = g.data.numbers + 3 * g.data.rows;
    for (const float* f = faces; f != faces + 4 * g.data.columns; f += 4) {
      const Vector<T> normal{T(f[0]), T(f[1]), T(f[2])};
      const T distance = dot(normal, p) - T(f[3]);
      best = {max(distance, best.distance), select(distance > best.distance, normal, best.normal)};
    }
    return {best.distance, g.axes * best.normal};
  }
  // A cylinder is a rectangle in the plane through its axis and the point.
  const bool turned = g.kind == ShapeKind::cylinder;
  const T spoke = sqrt(mad(p.x, p.x, mad(p.y, p.y, T(1e-30))));
  const Vector<T> beyond{(turned ? spoke : abs(p.x)) - g.half.x,
                         turned ? T(-huge) : abs(p.y) - g.half.y, abs(p.z) - g.half.z};
  const Vector<T> outside{max(beyond.x, T(0)), max(beyond.y, T(0)), max(beyond.z, T(0))};
  const T least_deep = max(beyond.x, max(beyond.y, beyond.z));
  const Mask<T> on_z = beyond.z >= least_deep;
  const Mask<T> on_x = !on_z && beyond.x >= least_deep;
  const Vector<T> n =
      direction_of(outside, Vector<T>{select(on_x, T(1), T(0)), select(on_x || on_z, T(0), T(1)),
                                      select(on_z, T(1), T(0))});
  const T z = with_sign(n.z, p.z);
  return {norm(outside) + min(least_deep, T(0)),
          g.axes * (turned ? Vector<T>{n.x * p.x / spoke, n.x * p.y / spoke, z}
                           : Vector<T>{with_sign(n.x, p.x), with_sign(n.y, p.y), z})};
}

}  // namespace wriggle::native
