// What every forward planner works with: a simulator, a budget, and the moments reached so far.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "planners/forward/steps.h"

namespace wriggle::forward {

struct SearchSettings {
  double budget = 2000;
  double move = 0.5;
  double settle = 1;
  int batch = lane_count;
  Steps::Kind steps = Steps::Kind::smooth;
  double step = automatic;
  bool smooth = true;
  bool lanes = true;

  void declare(Parameters& parameters);
};

/// The moves from the start to a moment, in order.
using Route = std::vector<const Moment*>;
Route route_to(const Moment& end);

class Search {
 public:
  /// Throws InvalidParameter unless the goal is a point.
  Search(const Task& for_task, const SearchSettings& with_settings);

  [[nodiscard]] const Moment& start() const { return simulator_->start(); }
  [[nodiscard]] const ForwardModel& world() const { return simulator_->world(); }
  [[nodiscard]] bool in_lanes() const { return simulator_->in_lanes(); }

  /// At least one.
  [[nodiscard]] int steps_in(double seconds) const;

  /// As `Simulator::attempt`, paid for from the budget. A move that strains the body is unsound.
  std::vector<Moment> attempt(const Moment& from, std::span<const Move> moves);

  /// A batch of random moves, each `pace` times as long as the settings say. Those that end
  /// unsound are left out. Fine steps are tried only if the target is not far `away`.
  std::vector<Moment> explore(const Moment& from, double away, double pace);

  /// Keeps a sound moment for as long as the search lives.
  const Moment& keep(Moment moment);

  /// One move, kept; null if it ends unsound.
  const Moment* take(const Moment& from, const Move& move);

  [[nodiscard]] bool exhausted() const { return spent >= budget; }
  [[nodiscard]] double miss(const Moment& moment) const { return norm(moment.tip - goal); }

  /// Whether it is so near the goal, and so slow, that it only has to be brought to rest.
  [[nodiscard]] bool arrived(const Moment& moment) const;

  /// Whether each point of one outline could go straight to its place in the other. That is only a
  /// partial test of a move between them: a body can still snag.
  [[nodiscard]] bool clear_between(const Moment& a, const Moment& b) const;

  /// A point to explore toward, evenly from where the effector might go.
  Vec3 somewhere();

  const Task& task;
  const SearchSettings settings;
  const Vec3 goal;
  const double tolerance;  ///< m
  Random random;
  double budget;     ///< Simulated seconds.
  double spent = 0;  ///< Simulated seconds.

 private:
  std::vector<Moment> simulate(const Moment& from, std::span<const Move> moves);

  std::unique_ptr<Simulator> simulator_;
  double most_strain_ = 1;  ///< It rises where no move keeps within it, as under a heavy load.
  std::deque<Moment> kept_;
  Supple::Reach region_;
  bool level_ = true;  ///< Whether the effector has kept its height so far.

 public:
  const Steps steps;
  const double size;      ///< m; the root mean square of the outline about its middle.
  const Moment* nearest;  ///< To the goal, of those kept.
};

/// Why no search can reach the goal, if that is plain from the start: it is inside fixed scenery,
/// or beyond the body's reach.
std::optional<std::string> obstruction(const Search& search);

}  // namespace wriggle::forward
