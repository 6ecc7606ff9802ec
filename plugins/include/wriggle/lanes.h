// Lanes run the same equations for many candidates at once. A search uses them where the whole
// scene allows it, and confirms what it finds in single runs. A model that is made of links has
// them already; this header is for SIMD code of a plugin's own.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace wriggle {

/// The candidates in a block, on every CPU.
inline constexpr std::size_t lane_count = 16;

/// One value of each candidate. No lane's result may depend on its neighbours.
struct alignas(64) Lanes : std::array<float, lane_count> {};

/// A block of models that differ only in their real parameters.
class ModelLanes {
 public:
  virtual ~ModelLanes() = default;

  /// The storage of a channel, such as "angle.0" or "distance"; null if the lanes do not have it.
  /// The host writes actuators there. Any other channel is up to date from now on.
  virtual Lanes* channel(std::string_view name) = 0;

  /// Advances by `steps` of the world's (refined) steps.
  virtual void advance(int steps) = 0;

  /// A lane that diverges goes on harmlessly, and says so here.
  [[nodiscard]] virtual bool diverged(std::size_t lane) const = 0;
};

/// A block of controllers that differ only in their real parameters.
class ControllerLanes {
 public:
  virtual ~ControllerLanes() = default;

  /// As `Controller::control`.
  virtual void control(double time, std::span<const Lanes> sensors, std::span<Lanes> actuators) = 0;
};

}  // namespace wriggle
