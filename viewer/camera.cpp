#include "viewer/camera.h"

#include <algorithm>

namespace wriggle::viewer {

Quat facing(double azimuth, double elevation) {
  return rotation({0, 0, 1}, azimuth + pi / 2) * rotation({1, 0, 0}, pi / 2 - elevation);
}

Pose Camera::world_from_eye() const {
  const Quat orientation = facing(azimuth, elevation);
  return {target + orientation * Vec3{0, 0, distance}, orientation};
}

Vec3 Camera::project(const Vec3& point, double aspect) const {
  const Vec3 seen = inverse(world_from_eye()) * point;
  const double depth = -seen.z;
  return {seen.x / (depth * half_height * aspect), seen.y / (depth * half_height), depth};
}

Vec3 Camera::ray(double x, double y, double aspect) const {
  return facing(azimuth, elevation) *
         normalized(Vec3{x * half_height * aspect, y * half_height, -1});
}

double Camera::distance_to_fit(const Bounds& bounds, double aspect) const {
  const Quat eye_from_world = inverse(facing(azimuth, elevation));
  double needed = 0;
  for (const Vec3& corner : bounds.corners()) {
    const Vec3 seen = eye_from_world * (corner - target);
    const double off_axis = std::max(std::abs(seen.x) / aspect, std::abs(seen.y));
    needed = std::max(needed, seen.z + off_axis / half_height);
  }
  return needed;
}

double Camera::distance_to_fit(double radius, double aspect) {
  return radius / std::sin(std::atan(half_height * std::min(1.0, aspect)));
}

}  // namespace wriggle::viewer
