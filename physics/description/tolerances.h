// What counts as touching, in every engine. Each length is in metres, and scales with bodies of
// under 2 cm or over 1 m.
#pragma once

#include "physics/description/real.h"

namespace wriggle::native {

/// An overlap that is left alone, for a body that a ball of `radius` holds.
template <class T>
WRIGGLE_INLINE T contact_slop(T radius) {
  return clamp(T(1e-4), T(1e-4) * radius, T(0.005) * radius);
}

/// What passes by and overlaps no deeper than this does not hit.
template <class T>
WRIGGLE_INLINE T graze_depth(T radius) {
  return T(2) * contact_slop(radius);
}

/// However slow a body is, its way is followed for this many graze depths.
inline constexpr double least_sweep = 25;

/// Whether a step of length `travel`, of which `closing` is along the normal, closes a gap.
template <class T>
WRIGGLE_INLINE Mask<T> heads_into(T closing, T distance, T travel, T graze) {
  return closing > mad(T(1e-3), travel, mad(T(0.005), graze, max(distance, T(0))));
}

/// m/s. Gravity would end a slower bounce within a step. `fall` is the speed that it adds in one,
/// along the normal.
template <class T>
WRIGGLE_INLINE T slowest_bounce(T fall, Mask<T> loaded) {
  return max(T(2) * abs(fall), select(loaded, T(0.1), T(1e-3)));
}

}  // namespace wriggle::native
