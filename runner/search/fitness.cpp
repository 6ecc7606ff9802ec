#include "runner/search/fitness.h"

#include <numeric>

#include "runner/document/path.h"

namespace wriggle {
namespace {

std::string path_of_fitness(const Scene& scene) {
  const Value::Map& objectives = scene.evolve.objectives.entries();
  return scene.document["evolve"]["fitness"] || objectives.empty()
             ? "evolve.fitness"
             : "evolve.objectives." + objectives[0].key;
}

}  // namespace

Fitness::Fitness(const Simulation& simulation)
    : Fitness(simulation, simulation.scene().evolve.fitness, path_of_fitness(simulation.scene())) {}

Fitness::Fitness(const Simulation& simulation, const Value& given, const std::string& path) {
  const Value& document = simulation.scene().document;
  if (given.is(Value::Type::text)) {
    try {
      terms_ = formula_.emplace(given.text().substr(given.text().starts_with('=') ? 1 : 0)).names();
    } catch (const std::invalid_argument& error) {
      throw error_at(document, path, error.what());
    }
  }
  for (const Value::Entry& term : given.entries()) {
    if (!term.value.is(Value::Type::number))
      throw error_at(document, path / term.key, "expected a weight");
    terms_.push_back(term.key);
    weights_.push_back(term.value.number());
  }
  if (terms_.empty()) {
    throw error_at(document, path,
                   "expected metrics with their weights, or a formula over metrics");
  }
  for (const std::string& term : terms_) {
    if (simulation.channels().find(term)) continue;
    throw error_at(document, formula_ ? path : path / term, simulation.channels().no_match(term));
  }
}

double Fitness::of(std::span<const double> values) const {
  if (formula_) return formula_->evaluate(values);
  return std::inner_product(values.begin(), values.end(), weights_.begin(), 0.0);
}

double Fitness::of(const Simulation& simulation) const {
  std::vector<double> values;
  values.reserve(terms_.size());
  for (const std::string& term : terms_) values.push_back(simulation.read(term));
  return of(values);
}

}  // namespace wriggle
