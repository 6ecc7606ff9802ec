// Standing: where the feet are, legs that reach them, and balance.
#pragma once

#include "kinematics/figure/figure.h"

namespace wriggle::figure {

/// A foot that is level.
struct Foot {
  Vec3 place{};  ///< On the sole, under the ankle.
  double heading = 0;

  [[nodiscard]] Pose pose() const { return {place, about_z(heading)}; }
};
using Feet = std::array<Foot, 2>;
using Ankles = std::array<Pose, 2>;

/// Side by side about a place.
Feet feet_at(const Figure& figure, const Foot& middle);
Foot middle_of(const Feet& feet);
Feet feet_of(const Figure& figure, std::span<const double> posture);
Ankles ankles_of(const Figure& figure, const Feet& feet);

/// The height of the pelvis, as it is otherwise placed, at which the knees are nearly straight. It
/// is smooth where one leg takes over from the other. NaN if an ankle is too far to the side.
double standing_height(const Figure& figure, std::span<const double> posture, const Ankles& ankles);

/// Sets both legs, in closed form, with each knee over its foot. False if one falls short.
bool plant(const Figure& figure, const Ankles& ankles, std::span<double> posture);

/// The convex hull of the soles, seen from above.
class Support {
 public:
  Support(const Figure& figure, std::span<const Foot> feet);

  /// m from a point to the nearest edge; negative outside.
  [[nodiscard]] double margin(const Vec3& point) const;

 private:
  std::vector<Vec3> edges_;  ///< An inward normal in x and y, and an offset in z.
};

}  // namespace wriggle::figure
