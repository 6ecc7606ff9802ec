// The contact points between two convex things.
//
// A contact that is found ahead of time acts as a plane. The plane between the nearest points would
// stop what only passes by, so the normal is taken where the two will be nearest within the step.
// Any such plane still separates them, so nothing can tunnel.
#pragma once

#include <vector>

#include "physics/collision/convex.h"

namespace wriggle {

/// How two things come together in a step.
struct Approach : Gap {
  Vec3 shift{};         ///< How far the first moves before they meet.
  bool passes = false;  ///< It heads for the other, but at most grazes it, as at a flush seam.
};

/// None if they are further apart than `margin`.
std::optional<Approach> approach_of(const Convex& a, const Convex& b, double margin, double dt);

/// Appends the corners, within `margin`, of where the features that face each other overlap.
void clip_features(const Convex& a, const Convex& b, const Vec3& normal, const Vec3& shift,
                   double margin, std::vector<Gap>& points);

/// The same, and the nearest points unless those corners are as near.
void add_manifold(const Convex& a, const Convex& b, const Approach& approach, double margin,
                  std::vector<Gap>& points);

/// Of points with about one normal, keeps the deepest and those that a turn of up to `tilt` would
/// make the deepest.
void keep_outermost(std::vector<Gap>& points, double tilt = 1e6);

}  // namespace wriggle
