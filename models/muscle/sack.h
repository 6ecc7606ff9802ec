// The shape of a cloth muscle: rings of nodes between two poles (Glette and Hovin, figure 4).
#pragma once

#include <utility>
#include <vector>

#include "models/muscle/muscle.h"

namespace wriggle::muscle {

/// The first pole, then ring by ring, then the other pole. Each ring runs anticlockwise when seen
/// from `to`. Throws InvalidParameter for a file that is no such sack.
std::vector<Vec3> sack(const Vec3& from, const Vec3& to, const Settings& settings);

/// m, of a round sack's ring. The first pole is ring 0.
double ring_radius(const Settings& settings, int ring);

/// The fibres between those nodes: first all that run along, then the hoops.
std::vector<std::pair<int, int>> fibres(int rings, int around);

/// N/m, of one fibre.
struct Weave {
  double along, hoop;
};
Weave weave_of(const Settings& settings, double length);

/// 1/s. Waves along the fibres are faster than any step, and would beat with it if left to ring.
inline double axial_damping_of(const Settings& s) { return 1.5 * std::sqrt(s.along / s.mass); }

}  // namespace wriggle::muscle
