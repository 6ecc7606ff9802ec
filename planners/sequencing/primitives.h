// The biped's three movement primitives (Kallmann et al., 2004). On both feet it moves its weight;
// on either one it moves the other. Each plans with a tree in its own few coordinates.
#pragma once

#include "kinematics/figure/legs.h"
#include "planners/sequencing/script.h"

namespace wriggle::sequencing {

/// Places the pelvis and the legs of `posture` so that its centre of mass is over the x and y of
/// `weight`, whose z is how far it crouches. False if the legs cannot.
bool balance_over(const Figure& figure, const Feet& feet, const Vec3& weight,
                  std::span<double> posture);

/// Where the weight is when one foot bears it all.
Vec3 weight_on(const Figure& figure, const Feet& feet, Side side);

// These add their frames to the script, or else return false. Only the legs and the pelvis move.
bool shift_weight(const PlanningScene& scene, const Feet& feet, const Vec3& from, const Vec3& to,
                  Random random, Script& script);
bool swing_foot(const PlanningScene& scene, const Feet& feet, Side side, const Foot& to,
                Random random, Script& script);

}  // namespace wriggle::sequencing
