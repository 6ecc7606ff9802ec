// Vectors, rotations and poses. Units are SI, angles are radians and z is up.
#pragma once

#include <cmath>
#include <numbers>

namespace wriggle {

inline constexpr double pi = std::numbers::pi;

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  [[nodiscard]] double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(double s, const Vec3& a) { return {s * a.x, s * a.y, s * a.z}; }
inline Vec3 operator/(const Vec3& a, double s) { return {a.x / s, a.y / s, a.z / s}; }
inline Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }
inline Vec3& operator-=(Vec3& a, const Vec3& b) { return a = a - b; }

inline double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double norm(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline Vec3 normalized(const Vec3& a) { return a / norm(a); }

/// A rotation, as a unit quaternion.
struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;
};

inline Quat operator*(const Quat& a, const Quat& b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
inline Vec3 operator*(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = 2 * cross(axis, v);
  return v + q.w * twice + cross(axis, twice);
}
inline Quat inverse(const Quat& q) { return {-q.x, -q.y, -q.z, q.w}; }
inline Quat normalized(const Quat& q) {
  const double size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  return {q.x / size, q.y / size, q.z / size, q.w / size};
}

/// The rotation by `angle` about the unit vector `axis`.
inline Quat rotation(const Vec3& axis, double angle) {
  const Vec3 v = std::sin(angle / 2) * axis;
  return {v.x, v.y, v.z, std::cos(angle / 2)};
}

/// Axis times angle, the short way round.
inline Vec3 rotation_vector(const Quat& q) {
  const Vec3 v = std::copysign(1.0, q.w) * Vec3{q.x, q.y, q.z};
  const double sine = norm(v);
  return sine < 1e-12 ? 2 * v : 2 * std::atan2(sine, std::abs(q.w)) / sine * v;
}

/// A rigid transform. Name one for both its frames: `world_from_hip * hip_from_foot`.
struct Pose {
  Vec3 position{};
  Quat orientation{};
};

inline Vec3 operator*(const Pose& pose, const Vec3& point) {
  return pose.position + pose.orientation * point;
}
inline Pose operator*(const Pose& a, const Pose& b) {
  return {a * b.position, a.orientation * b.orientation};
}
inline Pose inverse(const Pose& pose) {
  const Quat back = inverse(pose.orientation);
  return {-(back * pose.position), back};
}

}  // namespace wriggle
