// Where a picture is taken from.
#pragma once

#include "viewer/bounds.h"

namespace wriggle::viewer {

/// A perspective camera on an orbit about its target, with z up.
struct Camera {
  /// The tangent of half the vertical field of view. A long lens distorts little.
  static constexpr double half_height = 0.27;

  Vec3 target{};
  double azimuth = -1.15;   ///< rad, from +x toward +y
  double elevation = 0.55;  ///< rad
  double distance = 1;      ///< m

  bool operator==(const Camera&) const = default;

  /// The eye looks along its own -z, with x to the right and y up.
  [[nodiscard]] Pose world_from_eye() const;

  /// Where a point appears in a picture `aspect` times as wide as high: x and y run from -1 to 1
  /// across it, rightward and upward, and z is the depth in metres.
  [[nodiscard]] Vec3 project(const Vec3& point, double aspect) const;

  /// The unit vector from the eye through a point of the picture, given as `project` gives it.
  [[nodiscard]] Vec3 ray(double x, double y, double aspect) const;

  /// The least distance from which all of a box, or of a ball about the target, is in the picture.
  [[nodiscard]] double distance_to_fit(const Bounds& bounds, double aspect) const;
  [[nodiscard]] static double distance_to_fit(double radius, double aspect);
};

/// The rotation that turns z to the given direction and keeps x horizontal.
Quat facing(double azimuth, double elevation);

}  // namespace wriggle::viewer
