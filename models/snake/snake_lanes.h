#pragma once

#include <memory>
#include <span>

#include "models/snake/settings.h"

namespace wriggle {

/// The planar snake for a block of candidates, with one `settings` for each lane.
std::unique_ptr<ModelLanes> make_snake_lanes(std::span<const SnakeSettings* const> settings,
                                             const Block& block);

}  // namespace wriggle
