// Six-dimensional vectors after Featherstone, "Rigid Body Dynamics Algorithms" (2008). All are in
// the world's axes and about one point of their tree, so none is transformed from link to link.
#pragma once

#include <wriggle/geometry.h>

#include <array>
#include <cstddef>

namespace wriggle {

/// A motion (spin, velocity) or an impulse (torque, force).
struct alignas(16) Spatial : std::array<double, 6> {
  [[nodiscard]] Vec3 angular() const { return {(*this)[0], (*this)[1], (*this)[2]}; }
  [[nodiscard]] Vec3 linear() const { return {(*this)[3], (*this)[4], (*this)[5]}; }

  /// this += scale · other
  void add(double scale, const Spatial& other) {
    for (std::size_t i = 0; i < 6; ++i) (*this)[i] += scale * other[i];
  }
  Spatial& operator+=(const Spatial& other) {
    for (std::size_t i = 0; i < 6; ++i) (*this)[i] += other[i];
    return *this;
  }
};

inline Spatial spatial(const Vec3& angular, const Vec3& linear) {
  return {{angular.x, angular.y, angular.z, linear.x, linear.y, linear.z}};
}

/// A unit push along `direction` at `point`; its dot product with a motion is that point's speed.
inline Spatial push_at(const Vec3& point, const Vec3& direction) {
  return spatial(cross(point, direction), direction);
}

inline double dot(const Spatial& a, const Spatial& b) {
  // Summed as two columns, which is how SSE2 holds them.
  return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

/// An inertia or its inverse. It is symmetric, so rows are columns.
struct SpatialMatrix : std::array<Spatial, 6> {
  /// this += scale · a bᵀ
  void add_outer(double scale, const Spatial& a, const Spatial& b) {
    for (std::size_t i = 0; i < 6; ++i) (*this)[i].add(scale * a[i], b);
  }
  SpatialMatrix& operator+=(const SpatialMatrix& other) {
    for (std::size_t i = 0; i < 6; ++i) (*this)[i] += other[i];
    return *this;
  }
};

inline Spatial operator*(const SpatialMatrix& matrix, const Spatial& v) {
  Spatial product{};
  for (std::size_t i = 0; i < 6; ++i) product.add(v[i], matrix[i]);
  return product;
}

/// A symmetric 3 × 3 tensor, by rows.
using Tensor = std::array<Vec3, 3>;

inline Vec3 operator*(const Tensor& t, const Vec3& v) {
  return {dot(t[0], v), dot(t[1], v), dot(t[2], v)};
}

/// tensor += weight · v vᵀ
inline void add_outer(Tensor& tensor, double weight, const Vec3& v) {
  tensor[0] += weight * v.x * v;
  tensor[1] += weight * v.y * v;
  tensor[2] += weight * v.z * v;
}

/// The inertia tensor of principal `moments` whose axes are turned by `orientation`.
inline Tensor rotated(const Vec3& moments, const Quat& orientation) {
  Tensor tensor{{{moments.z, 0, 0}, {0, moments.z, 0}, {0, 0, moments.z}}};
  add_outer(tensor, moments.x - moments.z, orientation * Vec3{1, 0, 0});
  add_outer(tensor, moments.y - moments.z, orientation * Vec3{0, 1, 0});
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
