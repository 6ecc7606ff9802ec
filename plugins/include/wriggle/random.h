#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace wriggle {

/// A stream of random numbers (SplitMix64: Steele, Lea and Flood, 2014). The host hands these out,
/// derived from the scene's seed. Unlike <random>'s distributions, it draws the same numbers with
/// every standard library.
struct Random {
  std::uint64_t position = 0;

  std::uint64_t bits() {
    std::uint64_t z = position += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31U);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// One of 0 to `count - 1`.
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
  }

  /// Of mean 0 and deviation 1.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  /// An independent stream, the same for the same `index`. This one does not advance.
  [[nodiscard]] Random split(std::uint64_t index) const {
    return {Random{Random{position}.bits() ^ Random{~index}.bits()}.bits()};
  }
};

}  // namespace wriggle
