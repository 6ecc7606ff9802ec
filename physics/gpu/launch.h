// What the host hands to the GPU's kernel. All its pointers are the device's.
#pragma once

#include "physics/lanes/kernel.h"
#include "plugins/capabilities/instruction.h"

namespace wriggle::gpu {

inline constexpr const char* kernel_name = "wriggle_play";

struct Launch {
  /// The shared tables, and the sizes of those that each lane has for itself.
  native::LaneTables tables;
  int lanes;
  int phase;    ///< Of the next refined step.
  bool placed;  ///< Whether the caches follow from the state.

  // Lane after lane.
  float* numbers;  ///< As `WorldLanes::copy_lane` gives them.
  std::size_t number_count;
  unsigned* stamps;
  std::byte* workspaces;
  std::size_t workspace_bytes;
  const unsigned char* retired;

  // Row after row, each with a number for every lane, so that neighbours read together.
  float* registers;
  float* records;

  native::Span<const Instruction> program;
};

}  // namespace wriggle::gpu
