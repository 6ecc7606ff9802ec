// Optimizers search the cube from 0 to 1 in each gene, so that their steps need no units.
#pragma once

#include <wriggle/parameters.h>

#include <cmath>

namespace wriggle {

inline double to_unit(double gene, const Range& bounds) {
  return bounds.max > bounds.min ? (gene - bounds.min) / (bounds.max - bounds.min) : 0.5;
}

/// Whatever leaves the cube is mirrored back in. Clamping would pile candidates up at the bounds.
inline double folded(double unit) { return std::abs(unit - 2 * std::round(unit / 2)); }

inline double from_unit(double unit, const Range& bounds) {
  return std::lerp(bounds.min, bounds.max, folded(unit));
}

}  // namespace wriggle
