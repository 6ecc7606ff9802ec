// The simplified snake of Liljebäck et al., as in section 2.3.2 of Dale (2014). Its links keep
// their direction and only shift sideways. Friction is that of the full model to first order in
// each link's slope θ, which is −(the shifts of its two joints) / 2·length:
//
//     along  = −forward · v_along + (sideways − forward) · θ · v_across
//     across = −sideways · v_across + (sideways − forward) · θ · v_along
#pragma once

#include <memory>
#include <span>

#include "models/snake/settings.h"

namespace wriggle {

/// Turns the full model's tree into the simplified one's.
void simplify(TreePlan& tree);

/// The servo of a joint that slides by a link's length for each radian.
Axis::Drive sliding_servo(const SnakeSettings& settings);

/// The largest joint angle at which this friction still takes energy out. Beyond it the model would
/// be a motor, and evolution would find that.
double simplified_reach(const DirectionalFriction& friction);

std::unique_ptr<ModelLanes> make_simplified_lanes(std::span<const PlanarSettings* const> settings,
                                                  const Block& block);

}  // namespace wriggle
