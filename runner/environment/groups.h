#pragma once

#include "runner/environment/environments.h"

namespace wriggle {

/// The setting and the pattern must outlive them.
std::unique_ptr<Environments::Group> make_simulation_group(const Environments::Setting& setting,
                                                           std::size_t copies, bool in_lanes);
std::unique_ptr<Environments::Group> make_own_lane_group(const Environments::Setting& setting,
                                                         LanePattern& pattern, std::size_t copies);

}  // namespace wriggle
