// What postures a person can take.
#pragma once

#include "kinematics/figure/figure.h"
#include "physics/description/algebra.h"

namespace wriggle::figure {

/// A region of directions that is bounded by great arcs, and star-shaped about `centre`.
class SphericalPolygon {
 public:
  /// The corners run counter-clockwise, seen from outside. None need be a unit vector.
  SphericalPolygon(const Vec3& centre, const std::vector<Vec3>& corners);

  /// The sine of the angle by which a unit vector lies beyond its edge; negative inside.
  template <class T = double>
  [[nodiscard]] T excess(const native::Vector<T>& direction) const {
    using native::select;
    const auto along = [&](const Vec3& normal) {
      return dot(native::lifted<T>(normal), direction);
    };
    T inside = along(edges_[0]);
    for (std::size_t i = 1; i < edges_.size(); ++i) {
      const Vec3& next = spokes_[i + 1 < spokes_.size() ? i + 1 : 0];
      inside = select(along(spokes_[i]) >= T(0) && along(next) <= T(0), along(edges_[i]), inside);
    }
    return -inside;
  }

 private:
  std::vector<Vec3> spokes_;  ///< Normals of the planes through the centre and each corner.
  std::vector<Vec3> edges_;   ///< Normals, inward.
};

/// Where a left upper arm may point, and how far it may twist inward.
const SphericalPolygon& shoulder_directions();
inline constexpr Range shoulder_twists{-1.4, 1.6};

/// A shoulder's rotation as a twist about the upper arm and then a swing (Kallmann et al., 2003).
struct SwingTwist {
  Vec3 direction{0, 0, -1};  ///< Of the upper arm, with y outward.
  double twist = 0;          ///< Inward.

  static SwingTwist of(const Vec3& turn, Side side);
  [[nodiscard]] Vec3 turn(Side side) const;

  /// About the angle by which it is beyond the limits; negative within them.
  [[nodiscard]] double excess() const;
};

/// About the angle by which an arm is beyond its limits; 0 within them.
double arm_excess(const Figure& figure, std::span<const double> posture, Side side);

/// The name of a joint that is beyond its limits, or else an empty one.
std::string_view broken_limit(const Figure& figure, std::span<const double> posture);

}  // namespace wriggle::figure
