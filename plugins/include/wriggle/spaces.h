// What a configuration space may offer the sampling planners besides. They work without these.
#pragma once

#include <wriggle/geometry.h>

#include <span>
#include <vector>

namespace wriggle {

/// A space that relates its configurations to places, for roadmaps that follow moving obstacles.
class Coverable {
 public:
  struct Ball {
    Vec3 centre;
    double radius;  ///< m

    bool operator==(const Ball&) const = default;
  };

  virtual ~Coverable() = default;

  /// Appends balls that hold the body's moving parts.
  virtual void cover(std::span<const double> configuration, std::vector<Ball>& balls) const = 0;

  /// Whether an obstacle reaches into a ball.
  [[nodiscard]] virtual bool occupied(const Ball& ball) const = 0;

  /// Balls that hold the obstacles, always in one order. Only around those that change is
  /// `occupied` asked again. With none, it is asked everywhere.
  [[nodiscard]] virtual std::vector<Ball> obstacles() const { return {}; }
};

/// A space whose motions are to look alive: their corners are rounded, and they ease in and out.
/// Its problem's `waypoints` must map a path point by point.
class Lifelike {
 public:
  virtual ~Lifelike() = default;

  /// Roughly, in the space's distance.
  [[nodiscard]] virtual double top_speed() const = 0;
};

}  // namespace wriggle
