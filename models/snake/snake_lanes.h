#pragma once

#include <memory>
#include <span>

#include "models/snake/obstacles.h"
#include "models/snake/settings.h"

namespace wriggle {

/// The planar snake for a block of candidates, with one `settings` for each lane. `loaded` is the
/// map of a snake of the same structure that has been built.
std::unique_ptr<ModelLanes> make_snake_lanes(std::span<const PlanarSettings* const> settings,
                                             const Block& block, const CellMap& loaded,
                                             const std::vector<Obstacle>& scenery);

}  // namespace wriggle
