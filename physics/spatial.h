// Six-dimensional vectors after Featherstone, "Rigid Body Dynamics Algorithms" (2008). All are in
// the world's axes and about one point of their tree, so none is transformed from link to link.
#pragma once

#include <wriggle/geometry.h>

#include <array>
#include <cstddef>

namespace wriggle {

/// A motion (spin, velocity) or an impulse (torque, force). It is held as three SIMD pairs, which
/// every CPU has and which compilers do not find by themselves.
struct Spatial {
  using Pair = double __attribute__((vector_size(16)));

  [[nodiscard]] double operator[](std::size_t i) const { return pairs[i / 2][i % 2]; }
  [[nodiscard]] Vec3 angular() const { return {pairs[0][0], pairs[0][1], pairs[1][0]}; }
  [[nodiscard]] Vec3 linear() const { return {pairs[1][1], pairs[2][0], pairs[2][1]}; }

  /// this += scale · other
  void add(double scale, const Spatial& other) {
    for (std::size_t i = 0; i < 3; ++i) pairs[i] += scale * other.pairs[i];
  }
  Spatial& operator+=(const Spatial& other) {
    for (std::size_t i = 0; i < 3; ++i) pairs[i] += other.pairs[i];
    return *this;
  }

  Pair pairs[3];  // NOLINT(modernize-avoid-c-arrays): a template would drop the attribute
};

inline Spatial operator*(double scale, const Spatial& v) {
  return {{scale * v.pairs[0], scale * v.pairs[1], scale * v.pairs[2]}};
}

inline Spatial spatial(const Vec3& angular, const Vec3& linear) {
  using Pair = Spatial::Pair;
  return {{Pair{angular.x, angular.y}, Pair{angular.z, linear.x}, Pair{linear.y, linear.z}}};
}

/// A unit push along `direction` at `point`; its dot product with a motion is that point's speed.
inline Spatial push_at(const Vec3& point, const Vec3& direction) {
  return spatial(cross(point, direction), direction);
}

inline double dot(const Spatial& a, const Spatial& b) {
  const Spatial::Pair sums =
      a.pairs[0] * b.pairs[0] + a.pairs[1] * b.pairs[1] + a.pairs[2] * b.pairs[2];
  return sums[0] + sums[1];
}

/// An inertia or its inverse. It is symmetric, so rows are columns.
struct SpatialMatrix : std::array<Spatial, 6> {
  SpatialMatrix& operator+=(const SpatialMatrix& other) {
    for (std::size_t i = 0; i < 6; ++i) (*this)[i] += other[i];
    return *this;
  }
};

inline Spatial operator*(const SpatialMatrix& matrix, const Spatial& v) {
  // Two sums, so that neither waits for the other.
  Spatial turning = v[0] * matrix[0];
  Spatial moving = v[3] * matrix[3];
  for (std::size_t i = 1; i < 3; ++i) {
    turning.add(v[i], matrix[i]);
    moving.add(v[i + 3], matrix[i + 3]);
  }
  return turning += moving;
}

/// A symmetric 3 × 3 tensor, by rows.
using Tensor = std::array<Vec3, 3>;

inline Vec3 operator*(const Tensor& t, const Vec3& v) {
  return {dot(t[0], v), dot(t[1], v), dot(t[2], v)};
}

/// A rotation as its three axes, which is quicker than a quaternion when it is used several times.
struct Basis {
  Basis() = default;
  explicit Basis(const Quat& q) {
    const Vec3 twice{2 * q.x, 2 * q.y, 2 * q.z};
    x = {1 - twice.y * q.y - twice.z * q.z, twice.x * q.y + twice.z * q.w,
         twice.x * q.z - twice.y * q.w};
    y = {twice.x * q.y - twice.z * q.w, 1 - twice.x * q.x - twice.z * q.z,
         twice.y * q.z + twice.x * q.w};
    z = {twice.x * q.z + twice.y * q.w, twice.y * q.z - twice.x * q.w,
         1 - twice.x * q.x - twice.y * q.y};
  }

  [[nodiscard]] Vec3 operator*(const Vec3& v) const { return v.x * x + v.y * y + v.z * z; }
  [[nodiscard]] Vec3 back(const Vec3& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }

  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
};

/// tensor += weight · v vᵀ
inline void add_outer(Tensor& tensor, double weight, const Vec3& v) {
  tensor[0] += weight * v.x * v;
  tensor[1] += weight * v.y * v;
  tensor[2] += weight * v.z * v;
}

/// The inertia tensor of principal `moments` about `axes`.
inline Tensor rotated(const Vec3& moments, const Basis& axes) {
  Tensor tensor{{{moments.z, 0, 0}, {0, moments.z, 0}, {0, 0, moments.z}}};
  add_outer(tensor, moments.x - moments.z, axes.x);
  add_outer(tensor, moments.y - moments.z, axes.y);
  return tensor;
}

/// Adds the inertia of a point mass at `offset` (the parallel-axis theorem).
inline void add_point_mass(Tensor& tensor, double mass, const Vec3& offset) {
  const double whole = mass * dot(offset, offset);
  add_outer(tensor, -mass, offset);
  tensor[0].x += whole;
  tensor[1].y += whole;
  tensor[2].z += whole;
}

}  // namespace wriggle
