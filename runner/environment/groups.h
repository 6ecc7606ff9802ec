#pragma once

#include "runner/environment/environments.h"

namespace wriggle {

/// In order within each block of lanes, and several blocks side by side.
void each_copy(std::size_t copies, const std::function<void(std::size_t)>& work);

/// The setting and the pattern must outlive them.
std::unique_ptr<Environments::Group> make_simulation_group(const Environments::Setting& setting,
                                                           std::size_t copies, bool in_lanes);
std::unique_ptr<Environments::Group> make_table_group(const Environments::Setting& setting,
                                                      LanePattern& pattern, std::size_t copies,
                                                      bool on_gpu, bool drawn);
std::unique_ptr<Environments::Group> make_own_lane_group(const Environments::Setting& setting,
                                                         LanePattern& pattern, std::size_t copies);

}  // namespace wriggle
