// The real type of a file that `wriggle_lane_kernels` compiles for each instruction set.
#pragma once

#ifndef WRIGGLE_ONE_LANE
#include "physics/lanes/floats.h"
#endif

namespace wriggle::native {

#ifdef WRIGGLE_ONE_LANE
using KernelReal = float;
constexpr int kernel_width = 1;
#else
using KernelReal = Floats;
constexpr int kernel_width = hn::MaxLanes(FloatTag());
#endif

}  // namespace wriggle::native
