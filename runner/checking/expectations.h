// Holding a run, or the result of a search, to a scene's `expect` and `reference`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/jobs/searches.h"
#include "runner/simulation/simulation.h"

namespace wriggle {

/// The search whose result an expectation is about; null if it is about a channel.
const SearchJob* search_of(const Scene& scene, const Expectation& expectation);

/// Throws `Error` for an expectation that has no bound or names nothing.
void check_expectations(const Simulation& simulation);

/// Watches the channels that a scene has expectations of, step by step.
class ExpectationWatch {
 public:
  explicit ExpectationWatch(const Simulation& simulation);

  [[nodiscard]] bool empty() const { return watched_.empty(); }
  void sample();
  [[nodiscard]] std::vector<std::string> failures() const;

 private:
  struct Watched {
    const Expectation* expectation;
    const ChannelEntry* channel;
    std::optional<double> outside_since{};
    double value = 0;  ///< The last or, for `always`, the furthest out.
    double time = 0;
  };

  const Simulation& simulation_;
  std::vector<Watched> watched_;
};

/// What is wrong with a search's result, by the scene's expectations of it.
std::vector<std::string> failures_of(const Scene& scene, const SearchJob& job, const Value& result);

}  // namespace wriggle
