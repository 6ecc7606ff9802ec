#pragma once

#include "physics/gpu/launch.h"
#include "physics/lanes/kernel.h"

namespace wriggle::gpu {

/// For the kernel `worlds`.
struct WorldLaunch : Launch {
  /// The shared tables, and the sizes of those that each lane has for itself.
  native::LaneTables tables;
  int phase;    ///< Of the next refined step.
  bool placed;  ///< Whether the caches follow from the state.

  // Lane after lane.
  float* numbers;  ///< As `WorldLanes::copy_lane` gives them.
  std::size_t number_count;
  unsigned* stamps;
};

}  // namespace wriggle::gpu
