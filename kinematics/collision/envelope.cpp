#include "kinematics/collision/envelope.h"

#include <wriggle/parameters.h>

#include <algorithm>

namespace wriggle::collision {
namespace {

Envelope::Gap from_box(const Vec3& point, const Vec3& half) {
  Vec3 outside;
  Envelope::Gap shallowest{-unlimited, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const double beyond = std::abs(point[axis]) - half[axis];
    outside[axis] = std::copysign(std::max(beyond, 0.0), point[axis]);
    if (beyond <= shallowest.distance) continue;
    shallowest = {beyond, {}};
    shallowest.away[axis] = std::copysign(1, point[axis]);
  }
  return shallowest.distance > 0 ? Envelope::Gap{norm(outside), normalized(outside)} : shallowest;
}

}  // namespace

Envelope::Envelope(const Shape& shape) : kind_(shape.kind), half_{shape.radius, 0, 0} {
  using enum Shape::Kind;
  if (kind_ == box) half_ = shape.size / 2;
  if (kind_ == cylinder || kind_ == capsule) half_.z = shape.length / 2;
  radius_ = kind_ == capsule ? half_.x + half_.z : norm(half_);
  if (kind_ == mesh) wrap(*shape.mesh);
  if (kind_ != plane && kind_ != height_field) return;
  planes_ = {{0, {0, 0, 1}}};
  radius_ = unlimited;
}

void Envelope::wrap(const Mesh& mesh) {
  constexpr std::size_t most_faces = 200;
  const auto add = [&](const Vec3& direction) {
    if (norm(direction) == 0) return;
    Gap plane{-unlimited, normalized(direction)};
    const auto parallel = [&](const Gap& other) { return dot(other.away, plane.away) > 1 - 1e-9; };
    if (std::ranges::any_of(planes_, parallel)) return;
    for (const Vec3& vertex : mesh.vertices) {
      plane.distance = std::max(plane.distance, dot(vertex, plane.away));
    }
    planes_.push_back(plane);
  };
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 1 + mesh.triangles.size() / most_faces) {
    const auto& [a, b, c] = mesh.triangles[i];
    add(cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]));
  }
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1}) {
      for (const double z : {-1, 0, 1}) add({x, y, z});
    }
  }
  radius_ = 0;
  for (const Vec3& vertex : mesh.vertices) radius_ = std::max(radius_, norm(vertex));
}

Envelope::Gap Envelope::gap(const Vec3& point) const {
  if (kind_ == Shape::Kind::box) return from_box(point, half_);
  if (kind_ == Shape::Kind::cylinder) {
    const double across = std::hypot(point.x, point.y);
    const auto [distance, away] = from_box({across, 0, point.z}, {half_.x, unlimited, half_.z});
    const Vec3 outward = across > 0 ? Vec3{point.x, point.y, 0} / across : Vec3{1, 0, 0};
    return {distance, away.x * outward + Vec3{0, 0, away.z}};
  }
  if (planes_.empty()) {
    const Gap core = from_box(point, {0, 0, half_.z});
    return {core.distance - half_.x, core.away};
  }
  Gap farthest{-unlimited, {}};
  for (const auto& [offset, normal] : planes_) {
    const double distance = dot(point, normal) - offset;
    if (distance > farthest.distance) farthest = {distance, normal};
  }
  return farthest;
}

}  // namespace wriggle::collision
