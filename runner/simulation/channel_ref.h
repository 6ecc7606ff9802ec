// What lets one piece of code serve a single run, where a channel's value is a `double`,
// and a block in lanes, where it is `Lanes`.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runner/simulation/channels.h"

namespace wriggle {

inline std::span<double, 1> numbers_of(double& value) { return std::span<double, 1>(&value, 1); }
inline std::span<float, lane_count> numbers_of(Lanes& value) { return value; }
inline std::span<const double, 1> numbers_of(const double& value) {
  return std::span<const double, 1>(&value, 1);
}
inline std::span<const float, lane_count> numbers_of(const Lanes& value) { return value; }

/// Copies one lane of a value, or of each value in a list.
struct LaneCopy {
  std::size_t lane, from_lane;

  void operator()(double& to, double from) const { to = from; }
  template <class Real, std::size_t Width>
  void operator()(std::array<Real, Width>& to, const std::array<Real, Width>& from) const {
    to[lane] = from[from_lane];
  }
  template <class T>
  void operator()(std::vector<T>& to, const std::vector<T>& from) const {
    for (std::size_t i = 0; i < to.size(); ++i) (*this)(to[i], from[i]);
  }
};

/// The way to one channel.
template <class T>
struct ChannelRef;

template <>
struct ChannelRef<double> {
  using Real = double;
  using Pack = double;
  static constexpr std::size_t width = 1;

  [[nodiscard]] double read() const { return entry->read(); }
  void write(double value) const { *entry->actuator = value; }

  const ChannelEntry* entry;
};

template <>
struct ChannelRef<Lanes> {
  using Real = float;
  /// For loops that the compiler would not vectorise by itself.
  using Pack [[gnu::vector_size(32)]] = float;
  static constexpr std::size_t width = lane_count;

  [[nodiscard]] const Lanes& read() const { return *values; }
  void write(const Lanes& value) const { *values = value; }

  Lanes* values;
};

/// Opens a channel, given its place in `Channels`.
template <class T>
using ChannelRefs = std::function<ChannelRef<T>(std::size_t)>;

}  // namespace wriggle

/// Compiles a loop over lanes for each width of SIMD, and picks one as the program loads.
#if defined(__x86_64__) && !defined(__clang__)
#define WRIGGLE_WIDE __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WRIGGLE_WIDE
#endif
