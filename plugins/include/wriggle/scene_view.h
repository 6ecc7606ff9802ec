// How plugins see each other's bodies, free of Bullet.
#pragma once

#include <wriggle/shape.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

/// Coulomb coefficients that differ along a body's own x axis and across it. They act separately
/// along and across, and replace the friction of whatever the body touches.
struct DirectionalFriction {
  double forward = 0.1;
  double backward = 0.1;
  double sideways = 0.5;
};

struct Surface {
  double friction = 0.8;  ///< A contact has the smaller coefficient of its two surfaces.
  std::optional<DirectionalFriction> directional{};
  double restitution = 0;  ///< A contact has the larger of the two.
  Vec3 drag{1, 1, 1};      ///< Scales the shapes' drag in water, along the body's own axes.
  bool solid = true;       ///< If not, only rays and `rest_on` find it. It cannot change later.
};

/// What stays the same about a rigid body.
struct BodyInfo {
  std::string model{};
  std::string name{};  ///< Within the model.
  std::vector<Part> parts{};
  double mass = 0;            ///< kg
  bool moves = false;         ///< False for scenery.
  std::vector<Part> looks{};  ///< Drawn in place of `parts`, if there are any.
  std::string parent{};       ///< The body of the same model that it is joined to, if any.
};

/// A rigid body. Vectors and points are in the world's frame.
class Body {
 public:
  virtual ~Body() = default;

  [[nodiscard]] virtual const BodyInfo& info() const = 0;
  [[nodiscard]] virtual const Surface& surface() const = 0;
  [[nodiscard]] virtual Pose pose() const = 0;                          ///< world_from_body
  [[nodiscard]] virtual Vec3 velocity_at(const Vec3& point) const = 0;  ///< m/s
  [[nodiscard]] virtual Vec3 spin() const = 0;                          ///< rad/s
};

struct RayHit {
  const Body* body = nullptr;
  Vec3 point{};
  Vec3 normal{};
};

/// The bodies built so far. Pointers stay valid for as long as the simulation lives.
class SceneView {
 public:
  virtual ~SceneView() = default;

  [[nodiscard]] virtual Vec3 gravity() const = 0;  ///< m/s²
  [[nodiscard]] virtual std::span<const Body* const> bodies() const = 0;

  /// `MODEL.BODY`, or `MODEL` for its first body; null if there is none.
  [[nodiscard]] virtual const Body* find(std::string_view name) const = 0;

  /// The first surface between two points, looking through the bodies of the model `ignore`.
  [[nodiscard]] virtual std::optional<RayHit> cast(const Vec3& from, const Vec3& to,
                                                   std::string_view ignore) const = 0;

  /// The top of the scenery at (x, y): its height, its normal and, by its body, its friction.
  [[nodiscard]] virtual std::optional<RayHit> ground(double x, double y) const = 0;
};

}  // namespace wriggle
