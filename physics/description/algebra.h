// Vectors, rotations and tensors of any real type. For `double`, vectors and quaternions are the
// public `Vec3` and `Quat` themselves.
#pragma once

#include <wriggle/geometry.h>

#include "physics/description/real.h"

namespace wriggle::native {

template <class T>
struct VectorOf {
  T x, y, z;

  friend WRIGGLE_INLINE VectorOf operator+(const VectorOf& a, const VectorOf& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend WRIGGLE_INLINE VectorOf operator-(const VectorOf& a, const VectorOf& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend WRIGGLE_INLINE VectorOf operator-(const VectorOf& a) { return {-a.x, -a.y, -a.z}; }
  friend WRIGGLE_INLINE VectorOf operator*(T s, const VectorOf& a) {
    return {s * a.x, s * a.y, s * a.z};
  }
  friend WRIGGLE_INLINE void operator+=(VectorOf& a, const VectorOf& b) { a = a + b; }
  friend WRIGGLE_INLINE T dot(const VectorOf& a, const VectorOf& b) {
    return mad(a.z, b.z, mad(a.y, b.y, a.x * b.x));
  }
  friend WRIGGLE_INLINE VectorOf cross(const VectorOf& a, const VectorOf& b) {
    return {nmad(a.z, b.y, a.y * b.z), nmad(a.x, b.z, a.z * b.x), nmad(a.y, b.x, a.x * b.y)};
  }
  friend WRIGGLE_INLINE T norm(const VectorOf& a) { return sqrt(dot(a, a)); }
};

template <class T>
struct QuaternionOf {
  T x, y, z, w;

  friend WRIGGLE_INLINE QuaternionOf operator*(const QuaternionOf& a, const QuaternionOf& b) {
    return {nmad(a.z, b.y, mad(a.y, b.z, mad(a.x, b.w, a.w * b.x))),
            nmad(a.x, b.z, mad(a.z, b.x, mad(a.y, b.w, a.w * b.y))),
            nmad(a.y, b.x, mad(a.x, b.y, mad(a.z, b.w, a.w * b.z))),
            nmad(a.z, b.z, nmad(a.y, b.y, nmad(a.x, b.x, a.w * b.w)))};
  }
  friend WRIGGLE_INLINE VectorOf<T> operator*(const QuaternionOf& q, const VectorOf<T>& v) {
    const VectorOf<T> axis{q.x, q.y, q.z};
    const VectorOf<T> twice = T(2) * cross(axis, v);
    return v + q.w * twice + cross(axis, twice);
  }
  friend WRIGGLE_INLINE QuaternionOf inverse(const QuaternionOf& q) {
    return {-q.x, -q.y, -q.z, q.w};
  }
  friend WRIGGLE_INLINE QuaternionOf normalized(const QuaternionOf& q) {
    const T scale = T(1) / sqrt(mad(q.x, q.x, mad(q.y, q.y, mad(q.z, q.z, q.w * q.w))));
    return {scale * q.x, scale * q.y, scale * q.z, scale * q.w};
  }
};

template <class T>
using Vector = std::conditional_t<std::is_same_v<T, double>, Vec3, VectorOf<T>>;
template <class T>
using Quaternion = std::conditional_t<std::is_same_v<T, double>, Quat, QuaternionOf<T>>;

template <class V>
concept ThreeVector = sizeof(V) == 3 * sizeof(V::z);

template <class T>
WRIGGLE_INLINE Vector<T> zero() {
  return {T(0), T(0), T(0)};
}

/// The same in each lane.
template <class T>
WRIGGLE_INLINE Vector<T> lifted(const Vec3& v) {
  return {T(v.x), T(v.y), T(v.z)};
}
template <class T>
WRIGGLE_INLINE Quaternion<T> lifted(const Quat& q) {
  return {T(q.x), T(q.y), T(q.z), T(q.w)};
}

/// s · a + b
template <class T>
WRIGGLE_INLINE Vector<T> mad(T s, const Vector<T>& a, const Vector<T>& b) {
  return {mad(s, a.x, b.x), mad(s, a.y, b.y), mad(s, a.z, b.z)};
}
/// b − s · a
template <class T>
WRIGGLE_INLINE Vector<T> nmad(T s, const Vector<T>& a, const Vector<T>& b) {
  return {nmad(s, a.x, b.x), nmad(s, a.y, b.y), nmad(s, a.z, b.z)};
}
/// a × b + c
template <ThreeVector V>
WRIGGLE_INLINE V cross_add(const V& a, const V& b, const V& c) {
  return {nmad(a.z, b.y, mad(a.y, b.z, c.x)), nmad(a.x, b.z, mad(a.z, b.x, c.y)),
          nmad(a.y, b.x, mad(a.x, b.y, c.z))};
}
template <class M, ThreeVector V>
WRIGGLE_INLINE V select(M mask, const V& yes, const V& no) {
  return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}
template <ThreeVector V>
WRIGGLE_INLINE auto component(const V& v, int axis) {
  return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/// `v` at unit length, or `otherwise` where it has none to speak of.
template <ThreeVector V>
WRIGGLE_INLINE V direction_of(const V& v, const V& otherwise) {
  using T = decltype(V::x);
  const T length = norm(v);
  return select(length > T(1e-12), (T(1) / max(length, T(1e-12))) * v, otherwise);
}

/// A unit vector at right angles to the unit vector `v`.
template <ThreeVector V>
WRIGGLE_INLINE V perpendicular_to(const V& v) {
  using T = decltype(V::x);
  const V across = select(abs(v.y) < T(0.7), V{-v.z, T(0), v.x}, V{T(0), v.z, -v.y});
  return (T(1) / norm(across)) * across;
}

/// The rotation by `angle` about the unit vector `axis`.
template <class T>
WRIGGLE_INLINE Quaternion<T> turn_about(const Vector<T>& axis, T angle) {
  const auto [sine, cosine] = sine_cosine_mod_pi(T(0.5) * angle);
  return {sine * axis.x, sine * axis.y, sine * axis.z, cosine};
}

/// The exponential map: the rotation that `spin` makes in `dt`.
template <class T>
WRIGGLE_INLINE Quaternion<T> turn_by(const Vector<T>& spin, T dt) {
  const T rate = max(norm(spin), T(1 / huge));
  return turn_about((T(1) / rate) * spin, rate * dt);
}

/// Its inverse: axis times angle, the short way round.
template <class T>
WRIGGLE_INLINE Vector<T> rotation_vector_of(const Quaternion<T>& q) {
  const Vector<T> v{q.x, q.y, q.z};
  const T sine = max(norm(v), T(1e-12));
  return (select(q.w < T(0), T(-2), T(2)) * arc_tangent(sine, abs(q.w)) / sine) * v;
}

/// A rotation matrix by its columns: the axes of the turned frame.
template <class T>
struct Rotation {
  Vector<T> x, y, z;

  static WRIGGLE_INLINE Rotation of(const Quaternion<T>& q) {
    const Vector<T> twice{q.x + q.x, q.y + q.y, q.z + q.z};
    const Vector<T> skew = q.w * twice;
    const T less_x = nmad(twice.x, q.x, T(1));
    return {{nmad(twice.z, q.z, nmad(twice.y, q.y, T(1))), mad(twice.x, q.y, skew.z),
             mad(twice.x, q.z, -skew.y)},
            {mad(twice.x, q.y, -skew.z), nmad(twice.z, q.z, less_x), mad(twice.y, q.z, skew.x)},
            {mad(twice.x, q.z, skew.y), mad(twice.y, q.z, -skew.x), nmad(twice.y, q.y, less_x)}};
  }

  WRIGGLE_INLINE Vector<T> operator*(const Vector<T>& v) const {
    return mad(v.z, z, mad(v.y, y, v.x * x));
  }
  WRIGGLE_INLINE Rotation operator*(const Rotation& other) const {
    return {*this * other.x, *this * other.y, *this * other.z};
  }
  /// R v + c
  [[nodiscard]] WRIGGLE_INLINE Vector<T> times_plus(const Vector<T>& v, const Vector<T>& c) const {
    return mad(v.z, z, mad(v.y, y, mad(v.x, x, c)));
  }
  /// Rᵀ v
  [[nodiscard]] WRIGGLE_INLINE Vector<T> back(const Vector<T>& v) const {
    return {dot(x, v), dot(y, v), dot(z, v)};
  }
};

/// A symmetric 3 × 3 matrix.
template <class T>
struct Symmetric {
  T xx, yy, zz, xy, xz, yz;

  /// The inertia tensor of principal `moments` about `axes`.
  static WRIGGLE_INLINE Symmetric of(const Vector<T>& moments, const Rotation<T>& axes) {
    Symmetric tensor{moments.z, moments.z, moments.z, T(0), T(0), T(0)};
    tensor.add_outer(moments.x - moments.z, axes.x);
    tensor.add_outer(moments.y - moments.z, axes.y);
    return tensor;
  }

  /// this += weight · v vᵀ
  WRIGGLE_INLINE void add_outer(T weight, const Vector<T>& v) {
    const Vector<T> u = weight * v;
    *this = {mad(u.x, v.x, xx), mad(u.y, v.y, yy), mad(u.z, v.z, zz),
             mad(u.x, v.y, xy), mad(u.x, v.z, xz), mad(u.y, v.z, yz)};
  }

  /// Adds the inertia of a point mass at `r` (the parallel-axis theorem).
  WRIGGLE_INLINE void add_point_mass(T mass, const Vector<T>& r) {
    const Vector<T> u = mass * r;
    *this = {mad(u.y, r.y, mad(u.z, r.z, xx)),
             mad(u.x, r.x, mad(u.z, r.z, yy)),
             mad(u.x, r.x, mad(u.y, r.y, zz)),
             nmad(u.x, r.y, xy),
             nmad(u.x, r.z, xz),
             nmad(u.y, r.z, yz)};
  }

  /// this += scale · other
  WRIGGLE_INLINE void add(T scale, const Symmetric& o) {
    *this = {mad(scale, o.xx, xx), mad(scale, o.yy, yy), mad(scale, o.zz, zz),
             mad(scale, o.xy, xy), mad(scale, o.xz, xz), mad(scale, o.yz, yz)};
  }

  WRIGGLE_INLINE Vector<T> operator*(const Vector<T>& v) const {
    return Rotation<T>{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}} * v;
  }

  /// this⁻¹ v, by Cramer's rule. It is scaled first, or a gram's determinant would underflow.
  [[nodiscard]] WRIGGLE_INLINE Vector<T> solve(const Vector<T>& v) const {
    const T scale = T(1) / (xx + yy + zz);
    const Vector<T> a = scale * Vector<T>{xx, xy, xz};
    const Vector<T> b = scale * Vector<T>{xy, yy, yz};
    const Vector<T> c = scale * Vector<T>{xz, yz, zz};
    const Rotation<T> adjugate{cross(b, c), cross(c, a), cross(a, b)};
    return (scale / dot(a, adjugate.x)) * adjugate.back(v);
  }
};

/// A motion (spin, velocity) or an impulse (torque, force), after Featherstone, "Rigid Body
/// Dynamics Algorithms" (2008). All are in the world's axes and about the origin of their tree, so
/// none is transformed from body to body.
template <class T>
struct Spatial {
  Vector<T> angular, linear;

  static WRIGGLE_INLINE Spatial none() { return {zero<T>(), zero<T>()}; }

  /// A force at a point. For a unit force, its dot product with a motion is that point's speed.
  static WRIGGLE_INLINE Spatial force_at(const Vector<T>& point, const Vector<T>& force) {
    return {cross(point, force), force};
  }

  [[nodiscard]] WRIGGLE_INLINE Vector<T> velocity_at(const Vector<T>& point) const {
    return cross_add(angular, point, linear);
  }

  WRIGGLE_INLINE T operator[](int i) const { return component(i < 3 ? angular : linear, i % 3); }

  /// this += scale · other
  WRIGGLE_INLINE void add(T scale, const Spatial& other) {
    *this = {mad(scale, other.angular, angular), mad(scale, other.linear, linear)};
  }
  WRIGGLE_INLINE void subtract(T scale, const Spatial& other) {
    *this = {nmad(scale, other.angular, angular), nmad(scale, other.linear, linear)};
  }
  WRIGGLE_INLINE void operator+=(const Spatial& other) {
    *this = {angular + other.angular, linear + other.linear};
  }
  friend WRIGGLE_INLINE Spatial operator*(T scale, const Spatial& v) {
    return {scale * v.angular, scale * v.linear};
  }
  friend WRIGGLE_INLINE T dot(const Spatial& a, const Spatial& b) {
    return dot(a.angular, b.angular) + dot(a.linear, b.linear);
  }
};

/// A spatial inertia or its inverse: the upper triangle of a symmetric 6 × 6 matrix.
template <class T>
struct SpatialMatrix {
  T entries[21];

  static WRIGGLE_INLINE constexpr int index(int i, int j) {
    const int row = i < j ? i : j;
    return row * (11 - row) / 2 + i + j - row;
  }
  WRIGGLE_INLINE T& operator()(int i, int j) { return entries[index(i, j)]; }
  WRIGGLE_INLINE const T& operator()(int i, int j) const { return entries[index(i, j)]; }

  /// Calls `visit(i, j)` for each entry.
  template <class Visit>
  static WRIGGLE_INLINE void each(const Visit& visit) {
    WRIGGLE_UNROLLED
    for (int i = 0; i < 6; ++i) {
      WRIGGLE_UNROLLED
      for (int j = i; j < 6; ++j) visit(i, j);
    }
  }

  WRIGGLE_INLINE Spatial<T> operator*(const Spatial<T>& v) const {
    T out[6];
    WRIGGLE_UNROLLED
    for (int i = 0; i < 6; ++i) {
      out[i] = (*this)(i, 0) * v[0];
      WRIGGLE_UNROLLED
      for (int j = 1; j < 6; ++j) out[i] = mad((*this)(i, j), v[j], out[i]);
    }
    return {{out[0], out[1], out[2]}, {out[3], out[4], out[5]}};
  }
};

}  // namespace wriggle::native

namespace wriggle {

using Basis = native::Rotation<double>;
using Tensor = native::Symmetric<double>;

}  // namespace wriggle
