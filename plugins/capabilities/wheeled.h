// What the built-in models with wheels tell the host, and it tells `physical_target` and `channel`.
// It is private.
#pragma once

#include <wriggle/model.h>

#include <algorithm>
#include <functional>
#include <optional>

namespace wriggle {

struct RunningGear {
  struct Wheel {
    std::string name;
    const Body* body;
    Vec3 hub;       ///< In the wheel's own frame, as is the next.
    Vec3 axle;      ///< To the left.
    double radius;  ///< m
    Vec3 place{};   ///< m from the point about which the vehicle turns: x ahead and y to the left.

    // The rest is only for a body that is not one of our own vehicles.
    std::string drive{};           ///< The actuator of its rate, if any.
    double sense = 1;              ///< −1 if a positive rate rolls it backward.
    double top_speed = unlimited;  ///< m/s
    std::string steering{};        ///< The actuator that turns it, if any.
    double steering_sense = 1;     ///< −1 if a positive angle turns it to the right.
  };

  const Body* chassis = nullptr;
  Quat chassis_from_vehicle{};
  std::vector<Wheel> wheels{};
  double turning_radius = 0;  ///< m; 0 if it turns on the spot.
  bool only_drives = true;    ///< Whether it has no other actuators, such as an arm's.

  [[nodiscard]] Quat orientation() const {
    return chassis->pose().orientation * chassis_from_vehicle;
  }
};

class Wheeled {
 public:
  /// The name of the actuator at an address, or nothing.
  using Actuators = std::function<std::string(const double&)>;

  virtual ~Wheeled() = default;

  /// Asked once, of a model that stands where it starts. Throws InvalidParameter.
  [[nodiscard]] virtual std::optional<RunningGear> running_gear(
      Site& site, const Actuators& actuators) const = 0;
};

/// A `Wiring` or a `ForwardModel`.
class Driving {
 public:
  virtual ~Driving() = default;

  /// Of its model; null if that is no vehicle.
  [[nodiscard]] virtual const RunningGear* gear() const = 0;
};

/// How far a body reaches along a unit vector of the world; minus infinity if it has no parts.
inline double reach_along(const Body& body, const Vec3& direction) {
  double most = -unlimited;
  for (const auto& [shape, body_from_part, colour] : body.info().parts) {
    const Pose pose = body.pose() * body_from_part;
    const Vec3 own = inverse(pose.orientation) * direction;
    double reach = shape.radius;
    if (shape.mesh) {
      reach = -unlimited;
      for (const Vec3& vertex : shape.mesh->vertices) reach = std::max(reach, dot(vertex, own));
    } else if (shape.kind == Shape::Kind::box) {
      reach = dot({std::abs(own.x), std::abs(own.y), std::abs(own.z)}, shape.size) / 2;
    } else if (shape.kind != Shape::Kind::sphere) {
      reach = std::abs(own.z) * shape.length / 2 +
              shape.radius * (shape.kind == Shape::Kind::cylinder ? std::hypot(own.x, own.y) : 1);
    }
    most = std::max(most, dot(pose.position, direction) + reach);
  }
  return most;
}

}  // namespace wriggle
