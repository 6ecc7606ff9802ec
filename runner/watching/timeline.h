// A simulation whose time can be moved both ways, together with all that a user did to it.
#pragma once

#include <map>
#include <vector>

#include "runner/error.h"
#include "runner/simulation/simulation.h"

namespace wriggle {

/// Going back restores a snapshot and steps on from it, so any moment is exactly as it was. What
/// was done by hand happens again, until something else is done: that drops all that came later.
class Timeline {
 public:
  /// Bytes. Past this, or past `most_snapshots`, every other snapshot is dropped.
  static constexpr std::size_t budget = std::size_t{256} << 20U;
  static constexpr std::size_t most_snapshots = 1024;

  Timeline(const Value& document, const Catalogue& catalogue);

  [[nodiscard]] Simulation& simulation() { return simulation_; }

  /// Where that diverges it throws, and stays on the last sound step.
  void step();

  /// To the last snapshot at or before that step, unless the present is nearer.
  void approach(long step);

  void change(std::vector<Change> changes);
  void meddle(Simulation::Meddling meddling);

  /// Runs on for up to `steps` and calls `look` after each, until it says no; then comes back.
  void look_ahead(long steps, const std::function<bool()>& look);

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Deed {
    std::vector<Change> changes;
    Simulation::Meddling meddling;
  };
  using Deeds = std::map<long, Deed>;  ///< By the step before which they were done.

  void keep_snapshot();
  void restore(long step, const Snapshot& snapshot);
  void redo(const Deed& deed);
  Deed& new_deed();

  Simulation simulation_;
  std::map<long, Snapshot> snapshots_;
  long stride_;
  std::size_t bytes_ = 0;
  Deeds deeds_;
  std::map<std::size_t, std::vector<double>> originals_;  ///< Of the bindings changed by hand.
};

}  // namespace wriggle
