// The measures of a block of lanes, and the values that are wanted of it.
#pragma once

#include <algorithm>

#include "runner/simulation/simulation.h"

namespace wriggle {

class LaneReadout {
 public:
  /// The pattern must outlive it.
  LaneReadout(const Simulation& pattern, const ChannelRefs<Lanes>& refs,
              std::span<const std::string> wanted) {
    for (const MeasurePlan& plan : pattern.measures()) measures_.emplace_back(plan, refs);
    for (const std::string& name : wanted) {
      const auto measure =
          std::ranges::find(measures_, name, [](const auto& m) { return m.plan().entry->name; });
      wanted_.push_back(measure != measures_.end()
                            ? Wanted{&*measure, nullptr}
                            : Wanted{nullptr, refs(*pattern.channels().find(name)).values});
    }
  }

  /// As `Measure::sample`.
  unsigned sample(long step) { return Measure<Lanes>::sample(measures_, step); }

  [[nodiscard]] double value(std::size_t wanted, std::size_t lane) const {
    const auto& [measure, channel] = wanted_[wanted];
    return measure != nullptr ? measure->value(lane) : (*channel)[lane];
  }
  [[nodiscard]] std::vector<double> values(std::size_t lane) const {
    std::vector<double> all(wanted_.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = value(i, lane);
    return all;
  }

  void refill(std::size_t lane, const LaneReadout& from, std::size_t from_lane) {
    for (std::size_t i = 0; i < measures_.size(); ++i)
      measures_[i].refill(lane, from.measures_[i], from_lane);
  }

 private:
  struct Wanted {
    const Measure<Lanes>* measure;
    const Lanes* channel;
  };

  std::vector<Measure<Lanes>> measures_;
  std::vector<Wanted> wanted_;
};

}  // namespace wriggle
