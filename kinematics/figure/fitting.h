// Puts a recorded motion on the figure. It goes by where joints are, so the file's rest pose,
// rotation orders, unit and up axis do not matter.
#pragma once

#include "formats/bvh.h"
#include "kinematics/figure/legs.h"

namespace wriggle::figure {

/// The motion starts over `start` and sets off along its heading. A first frame that is only a
/// reference pose is dropped. Throws std::invalid_argument if the skeleton is not a person's.
Clip fitted(const Figure& figure, const bvh::Motion& motion, const Foot& start);

}  // namespace wriggle::figure
