#include "runner/search/sensor_statistics.h"

#include <algorithm>

#include "runner/document/path.h"

namespace wriggle {

SensorStatistics::SensorStatistics(const Simulation& base, Genes& genes) {
  const Scene& scene = base.scene();
  for (const Connection& connection : base.signals().connections) {
    if (connection.statistics.empty()) continue;
    const Learner learner{moment_count_, connection.inputs.size()};
    moment_count_ += 1 + 2 * learner.sensors;
    const bool given = std::ranges::any_of(connection.statistics, [&](const std::string& key) {
      return !!lookup(scene.document, connection.path / key);
    });
    // A controller that takes over in mid-run has to go on as it was.
    if (given || learner.sensors == 0 || scene.evolve.from > 0 ||
        !genes.reach(connection.path + "."))
      continue;
    for (const std::string& key : connection.statistics)
      genes.carry(connection.path / key, learner.sensors);
    learners_.push_back(learner);
    size_ += 2 * learner.sensors;
  }
}

// A gene of the body may change how many sensors there are; such a rollout tells nothing.
void SensorStatistics::add(std::vector<double>& moments, std::span<const double> more) const {
  const auto finite = [](double number) { return std::isfinite(number); };
  if (size_ == 0 || more.size() != moment_count_ || !std::ranges::all_of(more, finite)) return;
  moments.resize(moment_count_);
  for (std::size_t i = 0; i < moment_count_; ++i) moments[i] += more[i];
}

void SensorStatistics::append(std::span<const double> moments, std::vector<double>& genome) const {
  // Below this a sensor is constant but for rounding, which must not be amplified.
  constexpr double least_deviation = 1e-5;
  for (const auto& [first, sensors] : learners_) {
    const std::size_t means = genome.size();
    genome.resize(means + sensors, 0);
    genome.resize(means + 2 * sensors, 1);
    if (moments.empty() || !(moments[first] > 0)) continue;
    for (std::size_t i = 0; i < sensors; ++i) {
      const double mean = genome[means + i] = moments[first + 1 + i] / moments[first];
      const double variance = moments[first + 1 + sensors + i] / moments[first] - mean * mean;
      const double deviation = std::sqrt(std::max(variance, 0.0));
      if (deviation > least_deviation * std::max(1.0, std::abs(mean)))
        genome[means + sensors + i] = deviation;
    }
  }
}

}  // namespace wriggle
