#include "runner/audit/claims.h"

#include <algorithm>
#include <set>

#include "runner/search/fitness.h"

namespace wriggle {
namespace {

/// What a scene is not expressly run for has this much more room.
constexpr double incidental = 5;

double negligible_in(const ChannelEntry& channel, std::span<const double> length_scales,
                     double least) {
  if (channel.own.unit != "m" && channel.own.unit != "m/s") return least;
  return channel.model >= 0 ? least * length_scales[channel.model] : least;
}

/// What is negligible in a fitness is what its terms' negligible changes make of it.
Claim claim_of_fitness(const Simulation& simulation,
                       const std::shared_ptr<const Fitness>& fitness) {
  const auto negligible = [&simulation, fitness](std::span<const double> length_scales,
                                                 double least) {
    std::vector<double> values;
    for (const std::string& term : fitness->terms()) values.push_back(simulation.read(term));
    double sum = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::vector<double> changed = values;
      const ChannelEntry& term =
          simulation.channels()[*simulation.channels().find(fitness->terms()[i])];
      changed[i] += negligible_in(term, length_scales, least);
      if (const double change = fitness->of(changed) - fitness->of(values); std::isfinite(change))
        sum += std::abs(change);
    }
    return sum;
  };
  return {"the fitness", [&simulation, fitness] { return fitness->of(simulation); }, negligible};
}

}  // namespace

std::vector<Claim> claims_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  std::vector<Claim> claims;
  std::set<std::string> claimed;
  const auto claim = [&](const std::string& name, double room = 1, Range expected = {0, -1}) {
    const auto found = simulation.channels().find(name);
    if (!found || !claimed.insert(name).second) return false;
    const ChannelEntry& channel = simulation.channels()[*found];
    claims.push_back({name, channel.read,
                      [&channel, room](std::span<const double> length_scales, double least) {
                        return room * negligible_in(channel, length_scales, least);
                      },
                      expected});
    return true;
  };

  std::set<int> scored;
  if (scene.evolve.optimizer) {
    const auto fitness = std::make_shared<const Fitness>(simulation);
    claims.push_back(claim_of_fitness(simulation, fitness));
    for (const std::string& term : fitness->terms()) {
      const int model = simulation.channels()[*simulation.channels().find(term)].model;
      claim(term, fitness->terms().size() > 1 ? incidental : 1);
      scored.insert(model);
    }
  } else {
    for (const Expectation& expectation : scene.expect)
      claim(expectation.name, 1, expectation.range);
  }
  const bool says_nothing = claims.empty();
  for (int i = 0; i < std::ssize(scene.models); ++i) {
    const std::string& name = scene.models[i].name;
    if (!simulation.models().moves(i)) continue;
    if (says_nothing) claim(name + ".distance");
    if (says_nothing) claim(name + ".work");
    if (says_nothing) claim(name + ".z");
    if (scored.contains(i) && claim(name + ".z", incidental)) claims.back().swings = true;
  }
  for (const MeasureEntry& measure : scene.measures) claim(measure.name, incidental);
  return claims;
}

}  // namespace wriggle
