#include <fmt/format.h>

#include <algorithm>

#include "formats/csv.h"
#include "runner/document/yaml.h"
#include "runner/jobs/elites.h"
#include "runner/output/plot.h"

namespace wriggle {
namespace {

/// A point may lose this part of an objective, or of the front's extent in it if that is more.
constexpr double tolerated_loss = 0.15;

struct FrontPoint {
  Candidate candidate;
  std::vector<double> plain, refined, other;
};

std::string scene_of_point(std::size_t index) { return fmt::format("front/{}.yaml", index + 1); }

std::vector<FrontPoint> run_again(Evolution& evolution) {
  std::vector<Candidate> candidates = evolution.scene().evolve.optimizer->front();
  for (Candidate& candidate : candidates) candidate = evolution.completed(std::move(candidate));
  const std::vector<Score> plain = evolution.score(candidates, Scorer::In::single_runs);
  const std::vector<Score> refined = evolution.score(candidates, Scorer::In::single_runs, finer);
  const std::vector<Score> other = evolution.scorer().has_other_engine()
                                       ? evolution.score(candidates, Scorer::In::other_engine)
                                       : plain;
  std::vector<FrontPoint> points;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (plain[i].failure) continue;
    points.push_back(
        {candidates[i], plain[i].objectives, refined[i].objectives, other[i].objectives});
  }
  return points;
}

void drop_artefacts(std::vector<FrontPoint>& points, std::size_t objectives) {
  if (points.empty()) return;
  std::vector<double> extents;
  for (std::size_t o = 0; o < objectives; ++o) {
    const auto [low, high] =
        std::ranges::minmax_element(points, {}, [&](const FrontPoint& p) { return p.plain[o]; });
    extents.push_back(high->plain[o] - low->plain[o]);
  }
  std::erase_if(points, [&](const FrontPoint& p) {
    for (std::size_t o = 0; o < objectives; ++o) {
      const double slack = tolerated_loss * std::max(std::abs(p.plain[o]), extents[o]);
      if (std::min(p.refined[o], p.other[o]) < p.plain[o] - slack) return true;
    }
    return false;
  });
}

/// In falling order, whatever is as good as a point in all objectives comes before it.
std::vector<FrontPoint> undominated(std::vector<FrontPoint> points) {
  std::ranges::stable_sort(points, std::greater(), &FrontPoint::plain);
  std::vector<FrontPoint> kept;
  for (FrontPoint& point : points) {
    const auto covers = [&](const FrontPoint& better) {
      return std::ranges::equal(better.plain, point.plain, std::greater_equal());
    };
    if (std::ranges::none_of(kept, covers)) kept.push_back(std::move(point));
  }
  return kept;
}

std::string front_table(const Value::Map& names, const std::vector<FrontPoint>& points) {
  std::string csv = "scene";
  for (const Value::Entry& name : names) {
    for (const char* prefix : {"", "search_", "refined_", "other_engine_"})
      csv += "," + csv_field(prefix + name.key);
  }
  for (std::size_t i = 0; const FrontPoint& p : points) {
    csv += "\n" + scene_of_point(i++);
    for (std::size_t o = 0; o < names.size(); ++o) {
      for (const auto* values : {&p.plain, &p.candidate.objectives, &p.refined, &p.other})
        csv += "," + csv_field(values->at(o));
    }
  }
  return csv + "\n";
}

/// Over the first two objectives.
std::string front_picture(const Value::Map& names, const std::vector<FrontPoint>& points) {
  std::vector<Curve> curves{{.name = "refined", .dots = true},
                            {.name = "in a single run", .dots = true}};
  for (const FrontPoint& point : points) {
    for (Curve& curve : curves) {
      const std::vector<double>& values = &curve == curves.data() ? point.refined : point.plain;
      curve.x.push_back(values[0]);
      curve.y.push_back(values[1]);
    }
  }
  return line_plot(names[0].key, names[1].key, curves);
}

}  // namespace

Value write_front(Evolution& evolution, const ResultFolder& folder, Progress& progress) {
  const Scene& scene = evolution.scene();
  const Value::Map& names = scene.evolve.objectives.entries();
  progress.update(1, "confirming the front");
  std::vector<FrontPoint> points = run_again(evolution);
  const std::size_t tried = scene.evolve.optimizer->front().size();
  drop_artefacts(points, names.size());
  if (points.size() < tried) {
    progress.note(fmt::format(
        "Warning: {} of the front's {} points are left out, since they lose over {:g}% at a finer "
        "step or in the other engine. Raise world.rate to keep more.",
        tried - points.size(), tried, 100 * tolerated_loss));
  }
  points = undominated(std::move(points));

  std::filesystem::create_directories(folder.path() / "front");
  const auto named = [&](const std::vector<double>& values) {
    Value::Map map;
    for (const Value::Entry& name : names) map.push_back({name.key, values[map.size()]});
    return map;
  };
  Value::List front;
  for (const FrontPoint& point : points) {
    const Value own =
        evolution.scorer().genes().applied(scene.written.without("expect"), point.candidate.genes);
    const std::string name = scene_of_point(front.size());
    folder.write(name, to_yaml(scene.relocated(own, folder.path() / "front")));
    front.emplace_back(Value::Map{{"scene", name},
                                  {"objectives", named(point.plain)},
                                  {"refined_objectives", named(point.refined)}});
  }
  folder.write("front.csv", front_table(names, points));
  folder.write("front.svg", front_picture(names, points));
  return front;
}

Value with_front_in(const Value& result, const ResultFolder& folder) {
  if (!result["front"]) return result;
  Value::List front = result["front"].items();
  for (std::size_t i = 0; Value & point : front)
    point = point.with("scene", (folder.path() / scene_of_point(i++)).string());
  return result.with("front", front);
}

}  // namespace wriggle
