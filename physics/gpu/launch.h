// What the host hands to the GPU's kernels. All its pointers are the device's.
#pragma once

#include <cstddef>

#include "plugins/capabilities/instruction.h"

namespace wriggle::gpu {

/// What all kernels are given.
struct Launch {
  int lanes;
  int instructions;
  const Instruction* program;
  const unsigned char* retired;

  // Row after row, each with a number for every lane, so that neighbours read together.
  float* registers;
  float* records;

  std::byte* workspaces;  ///< Lane after lane.
  std::size_t workspace_bytes;
};

struct ImageLaunch : Launch {
  std::byte* images;  ///< Block after block.
  std::size_t image_bytes;
};

}  // namespace wriggle::gpu
