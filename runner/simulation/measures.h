// Channels reduced over time, in the same way for single runs and for lanes.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "formats/csv.h"
#include "runner/document/formula.h"
#include "runner/scene/scene.h"
#include "runner/simulation/channel_ref.h"
#include "runner/simulation/snapshot.h"

namespace wriggle {

/// A measure, with its channels and its log looked up.
struct MeasurePlan {
  /// Throws `Error`.
  MeasurePlan(const Scene& scene, const MeasureEntry& measure, const Channels& all);

  [[nodiscard]] bool cuts_off() const {
    return entry->cutoff.min > -unlimited || entry->cutoff.max < unlimited;
  }

  /// How many values it pools in each step.
  [[nodiscard]] std::size_t width() const { return formula ? 1 : channels.size(); }

  const MeasureEntry* entry;
  std::vector<std::size_t> channels;
  std::optional<Formula> formula;
  /// For each of the formula's names, its variable; or null for the next of `channels`.
  std::vector<const double*> variables;
  std::shared_ptr<const Table> log;
  std::vector<const Series*> logged;  ///< One for each channel, if there is a log.
  long first_step;
  long last_step;
  double period;
};

/// A measure under way. For `double` and `Lanes`.
template <class T>
class Measure {
 public:
  Measure(const MeasurePlan& plan, const ChannelRefs<T>& refs);

  /// Takes the sample at the end of `step` steps, from 0 on. Returns a bit for each lane that is
  /// outside the cut-off.
  unsigned sample(long step);

  /// The same for several, and much faster.
  static unsigned sample(std::span<Measure> measures, long step);

  /// Zero until its window opens.
  [[nodiscard]] double value(std::size_t lane) const;

  /// Makes a lane go on as one of `from`, which has the same plan and is at the same step.
  void refill(std::size_t lane, const Measure& from, std::size_t from_lane);

  void state(State& state)
    requires std::same_as<T, double>;

  [[nodiscard]] const MeasurePlan& plan() const { return *plan_; }

 private:
  using Real = typename ChannelRef<T>::Real;

  /// All that a step needs of a measure of one channel, with no derivative, log or cut-off.
  struct Plain {
    long last_step = -1;  ///< -1 if the measure is not plain.
    ChannelRef<T> ref{};
    Real minus = 0;
    bool absolute = false;
    MeasureEntry::Reduce reduce{};
  };

  /// The formula's value now.
  T work_out();

  const MeasurePlan* plan_;
  std::vector<double> arguments_;  ///< For the formula, lane by lane.
  Plain plain_;
  std::vector<ChannelRef<T>> refs_;
  std::vector<T> previous_;  ///< Of each channel, for derivatives.
  double count_ = 0;
  T first_{};
  T last_{};
  T running_{};  ///< The extreme so far, or the sum since `total_` last took it over.
  std::array<double, ChannelRef<T>::width> total_{};
};

}  // namespace wriggle
