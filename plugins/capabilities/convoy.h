// What the host offers the built-in planners that try whole plans side by side. It is private.
#pragma once

#include <wriggle/planner.h>

namespace wriggle {

/// Forward models that share the SIMD step of their worlds.
class Convoy {
 public:
  virtual ~Convoy() = default;

  /// One step of all that have not left.
  virtual void step() = 0;
  virtual void leave(std::size_t member) = 0;
  /// False once it has left, diverged or been cut off.
  [[nodiscard]] virtual bool holds(std::size_t member) const = 0;
};

/// The host's `Task` is also this.
class Convoying {
 public:
  virtual ~Convoying() = default;

  /// For up to `lane_count` that this task has made, and which outlive the result.
  [[nodiscard]] virtual std::unique_ptr<Convoy> convoy(
      std::span<const std::unique_ptr<ForwardModel>> members) const = 0;
};

}  // namespace wriggle
