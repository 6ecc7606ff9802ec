// Postures of the control layer in SIMD lanes, a block at a time.
#pragma once

#include "kinematics/figure/control_layer.h"

namespace wriggle::figure {

/// The head, the hips, the elbows, the wrists, and each hand twice.
inline constexpr int landmark_count = 10;

/// Each array has a `Lanes` for each of its numbers, of which the first `count` lanes are used.
struct PostureKernel {
  using Lanes = collision::Lanes;

  /// False if the legs cannot follow one of them, or one is beyond its limits.
  bool (*pose)(const ControlLayer& layer, const Lanes* configurations, std::size_t count,
               Lanes* postures);

  /// Finds the centres of mass.
  void (*weigh)(const Figure& figure, const Lanes* postures, std::size_t count, Lanes* centres);

  /// Places the landmarks about the middle of the stance, as for a figure of 1.75 m.
  void (*mark)(const ControlLayer& layer, const Lanes* configurations, std::size_t count,
               Lanes* landmarks);
};

// One for each instruction set of physics/lanes/widest.h.
extern const PostureKernel baseline_kernel, avx2_kernel, avx512_kernel;

}  // namespace wriggle::figure
