#include "runner/audit/claims.h"

#include "runner/search/fitness.h"

namespace wriggle {

std::vector<Claim> claims_of(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  if (scene.evolve.optimizer) {
    const auto fitness = std::make_shared<Fitness>(simulation);
    return {{"the fitness", [&simulation, fitness] { return fitness->of(simulation); }}};
  }
  std::vector<Claim> claims;
  const auto claim = [&](const std::string& name, Range expected) {
    if (const auto found = simulation.channels().find(name)) {
      claims.push_back({name, simulation.channels()[*found].read, expected});
    }
  };
  for (const Expectation& expectation : scene.expect) claim(expectation.name, expectation.range);
  if (!claims.empty()) return claims;
  for (int i = 0; const ModelEntry& model : scene.models) {
    if (!simulation.cast().moves(i++)) continue;
    claim(model.name + ".distance", {0, -1});
    claim(model.name + ".work", {0, -1});
  }
  return claims;
}

}  // namespace wriggle
