// The instruction sets for which `wriggle_lane_kernels` compiles a file.
#pragma once

#include <hwy/targets.h>

/// The widest of a namespace's three kernels that this CPU runs. The baseline takes one lane at a
/// time on x86, and elsewhere has the SIMD that every CPU of the architecture has.
#ifdef __x86_64__
#define WRIGGLE_WIDEST_KERNEL(space)                                  \
  ((hwy::SupportedTargets() & HWY_AVX3) != 0   ? space::avx512_kernel \
   : (hwy::SupportedTargets() & HWY_AVX2) != 0 ? space::avx2_kernel   \
                                               : space::baseline_kernel)
#else
#define WRIGGLE_WIDEST_KERNEL(space) space::baseline_kernel
#endif
