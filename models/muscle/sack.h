// The shape of a cloth muscle: rings of nodes between two poles (Glette and Hovin, figure 4).
#pragma once

#include <wriggle/geometry.h>

#include <utility>
#include <vector>

namespace wriggle::muscle {

/// The first pole, then ring by ring, then the other pole. The profile is `radius · sin x`, and
/// `rings` counts the poles. Each ring runs anticlockwise when seen from `to`.
std::vector<Vec3> spindle(const Vec3& from, const Vec3& to, double radius, int rings, int around);

/// The fibres between those nodes: first all that run along, then the hoops.
std::vector<std::pair<int, int>> fibres(int rings, int around);

}  // namespace wriggle::muscle
