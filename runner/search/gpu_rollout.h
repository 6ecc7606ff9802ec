// Scenes that differ only in real parameters, run on a GPU.
#pragma once

#include "runner/search/lane_rollout.h"

namespace wriggle {

/// As `run_in_lanes`, and to the same bits, for blocks that match each other, whose controllers
/// have been started, and whose pattern has no `objection_to_gpu`. Empty if their controllers
/// cannot share a tape. Throws `Error` if the driver fails.
std::vector<LaneResult> run_on_gpu(const Simulation& pattern, std::span<const LoadedBlock> blocks,
                                   std::span<const std::string> wanted);

}  // namespace wriggle
