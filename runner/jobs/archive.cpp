#include <fmt/format.h>

#include "formats/csv.h"
#include "runner/document/yaml.h"
#include "runner/jobs/elites.h"
#include "runner/output/plot.h"

namespace wriggle {
namespace {

std::string scene_name(const Elite& elite) {
  std::string name;
  for (const int index : elite.cell) name += fmt::format("{}{}", name.empty() ? "" : "-", index);
  return "cells/" + name + ".yaml";
}

std::string table(const std::vector<Feature>& features, const std::vector<Elite>& elites,
                  const std::vector<Score>& scores) {
  std::string csv = "scene,fitness,search_fitness";
  for (const Feature& feature : features)
    csv += "," + csv_field(feature.name) + "," + csv_field("search_" + feature.name);
  for (std::size_t i = 0; i < elites.size(); ++i) {
    const Candidate& seen = elites[i].candidate;
    csv += fmt::format("\n{},{},{}", scene_name(elites[i]), csv_field(scores[i].fitness),
                       csv_field(seen.fitness));
    for (std::size_t f = 0; f < features.size(); ++f) {
      csv += "," + csv_field(scores[i].failure ? automatic : scores[i].features[f]) + "," +
             csv_field(seen.features[f]);
    }
  }
  return csv + "\n";
}

/// Over the first two features, with the best along any others.
std::string picture(const std::vector<Feature>& features, const std::vector<Elite>& elites,
                    const std::vector<Score>& scores) {
  const auto side = [&](std::size_t f) {
    if (f >= features.size()) return Tiles::Side{};
    return Tiles::Side{features[f].name, features[f].range.min, features[f].range.max,
                       features[f].cells};
  };
  Tiles tiles{side(0), side(1)};
  tiles.values.assign(static_cast<std::size_t>(tiles.x.count) * tiles.y.count, -unlimited);
  for (std::size_t i = 0; i < elites.size(); ++i) {
    const std::vector<int>& cell = elites[i].cell;
    double& value = tiles.values.at(cell.at(0) + (cell.size() > 1 ? cell[1] * tiles.x.count : 0));
    value = std::max(value, scores[i].fitness);
  }
  return tile_plot("fitness in a single run", tiles);
}

}  // namespace

Value write_archive(Evolution& evolution, const ResultFolder& folder) {
  const Scene& scene = evolution.scene();
  const std::vector<Feature> features = scene.evolve.optimizer->features();
  if (features.empty()) return {};
  const std::vector<Elite> elites = scene.evolve.optimizer->elites();
  std::vector<Candidate> candidates;
  candidates.reserve(elites.size());
  for (const Elite& elite : elites) candidates.push_back(evolution.completed(elite.candidate));
  const std::vector<Score> scores = evolution.score(candidates, Scorer::In::single_runs);

  std::filesystem::create_directories(folder.path() / "cells");
  const Value document = scene.written.without("expect");
  Value::List cells;
  for (std::size_t i = 0; i < elites.size(); ++i) {
    const Value own = evolution.scorer().genes().applied(document, candidates[i].genes);
    const std::string name = scene_name(elites[i]);
    folder.write(name, to_yaml(scene.relocated(own, folder.path() / "cells")));
    cells.emplace_back(
        Value::Map{{"cell", std::vector<double>(elites[i].cell.begin(), elites[i].cell.end())},
                   {"fitness", scores[i].fitness},
                   {"scene", name}});
  }
  folder.write("archive.csv", table(features, elites, scores));
  folder.write("archive.svg", picture(features, elites, scores));

  Value::List axes;
  double size = 1;
  for (const Feature& feature : features) {
    axes.emplace_back(Value::Map{{"name", feature.name},
                                 {"range", std::vector{feature.range.min, feature.range.max}},
                                 {"cells", feature.cells}});
    size *= feature.cells;
  }
  return Value::Map{{"features", axes},
                    {"filled", elites.size()},
                    {"coverage", static_cast<double>(elites.size()) / size},
                    {"cells", cells}};
}

}  // namespace wriggle
