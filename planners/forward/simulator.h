// All that a forward planner can do to a body: from a moment that it has reached, try some moves.
#pragma once

#include <wriggle/planner.h>

#include <memory>
#include <span>
#include <vector>

#include "plugins/capabilities/forward.h"

namespace wriggle::forward {

using Command = std::vector<double>;

/// The commands go straight to `command` in `ramp` steps, and stay there until `steps` have passed.
struct Move {
  Command command{};
  int ramp = 0;
  int steps = 0;
};

/// Where a move has left the body.
struct Moment {
  const Moment* before = nullptr;  ///< Null at the start.
  Move move{};
  std::shared_ptr<const void> saved{};
  bool sound = true;  ///< False if it diverged or was cut off; nothing below holds then.
  double strain = 0;  ///< As `Fork::strain`.
  Vec3 tip{};         ///< The effector.
  Vec3 velocity{};    ///< m/s, of the tip.
  std::vector<Vec3> outline{};
  std::vector<Vec3> trace{};  ///< The tip, after every `trace_stride` steps of the move.

  static constexpr int trace_stride = 8;

  /// Where the tip would be if it kept its velocity.
  [[nodiscard]] Vec3 ahead(double seconds) const { return tip + seconds * velocity; }
};

/// m; the root mean square of the distances between two outlines' points.
double unlikeness(const std::vector<Vec3>& a, const std::vector<Vec3>& b);

/// A moment belongs to the simulator that made it.
class Simulator {
 public:
  /// In lanes if they are wanted and the scene allows them, and otherwise in single runs.
  static std::unique_ptr<Simulator> of(const Task& task, bool lanes);

  virtual ~Simulator() = default;

  [[nodiscard]] virtual bool in_lanes() const = 0;

  /// The scene as the model sets out. It is never advanced in lanes.
  [[nodiscard]] const ForwardModel& world() const { return *world_; }
  [[nodiscard]] const Moment& start() const { return start_; }

  /// What comes of each of up to `lane_count` moves, which have the same `steps`.
  virtual std::vector<Moment> attempt(const Moment& from, std::span<const Move> moves) = 0;

 protected:
  std::unique_ptr<ForwardModel> world_;
  Moment start_;
};

}  // namespace wriggle::forward
