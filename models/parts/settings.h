// Scene keys and channels that model families share, so that they read the same everywhere.
#pragma once

#include <wriggle/world.h>

#include <string>

namespace wriggle {

/// `size`, `radius` and `length`, whichever the kind of shape has.
void declare_dimensions(Parameters& parameters, Shape& shape);

/// All three, where the kind is itself a key.
struct DimensionsGiven {
  bool size;
  bool radius;
  bool length;
};
DimensionsGiven declare_all_dimensions(Parameters& parameters, Shape& shape);

/// A shape of the usual size.
Shape default_shape(Shape::Kind kind);

/// `colour`.
struct Paint {
  Vec3 rgb{0.7, 0.7, 0.7};

  bool declare(Parameters& parameters);
  [[nodiscard]] Colour colour() const {
    return {static_cast<float>(rgb.x), static_cast<float>(rgb.y), static_cast<float>(rgb.z)};
  }
};

/// `forward`, `backward` and `sideways`.
void declare_directions(Parameters& parameters, DirectionalFriction& friction);

/// `friction`, `restitution` and `drag`. The first is live.
void declare_surface(Parameters& parameters, Surface& surface);

/// A position servo's `stiffness`, `damping`, `max_torque` and `max_speed`, all live.
void declare_servo(Parameters& parameters, Axis::Drive& servo);

/// Gives a running drive other gains and limits, and leaves what it has been told to do.
void retune(Axis::Drive& drive, const Axis::Drive& settings);

/// The rotation that takes z, along which round shapes lie, to the unit vector `direction`.
Quat turning_z_to(const Vec3& direction);

}  // namespace wriggle
