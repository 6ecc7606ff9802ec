#pragma once

#include "physics/collision/manifold.h"

namespace wriggle {

/// The contact points of two parts of which one or both collide by their triangles.
void touch_triangles(const Collider& a, const Collider& b, double margin, double dt,
                     std::vector<Gap>& points);

}  // namespace wriggle
