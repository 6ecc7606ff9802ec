// Coarse views of a checker's objects, for `Coverable::cover` and `obstacles`.
#pragma once

#include <wriggle/spaces.h>

#include "kinematics/collision/checker.h"

namespace wriggle::collision {

/// Appends balls that hold the objects on the frames of a tree, which stand at `poses`.
void cover(std::span<const Object> objects, std::span<const Pose> poses,
           std::vector<Coverable::Ball>& balls);

/// Balls that hold the objects in the world.
std::vector<Coverable::Ball> obstacles(std::span<const Object> objects);

}  // namespace wriggle::collision
