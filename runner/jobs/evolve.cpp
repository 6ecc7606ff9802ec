#include "runner/jobs/evolve.h"

#include <fmt/format.h>

#include <chrono>

#include "formats/csv.h"
#include "runner/audit/claims.h"
#include "runner/cluster/team.h"
#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/jobs/audit.h"
#include "runner/jobs/elites.h"
#include "runner/output/plot.h"
#include "runner/output/stored.h"
#include "runner/search/evolution.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

constexpr StoredKind checkpoint_kind{"checkpoint", 1};
constexpr std::array checkpoint_names{"checkpoint", "checkpoint.previous"};

/// A champion whose scores differ by more than this part of its fitness earns a warning.
constexpr double tolerated_spread = 0.15;

void save_checkpoint(Evolution& evolution, const fs::path& folder) {
  Snapshot snapshot;
  Archive archive = Archive::saving_to(snapshot);
  evolution.state(archive);
  const auto& [latest, previous] = checkpoint_names;
  if (fs::exists(folder / latest)) fs::rename(folder / latest, folder / previous);
  StoredWriter out(folder / latest, checkpoint_kind);
  out.put(snapshot);
  out.commit();
}

void load_checkpoint(Evolution& evolution, const fs::path& folder, Progress& progress) {
  for (const char* name : checkpoint_names) {
    if (!fs::exists(folder / name)) continue;
    Snapshot snapshot;
    try {
      snapshot = StoredReader(folder / name, checkpoint_kind).get_snapshot();
    } catch (const NewerFormat&) {
      throw;
    } catch (const Error& error) {
      progress.note(fmt::format("{}. Going on from before it.", error.what()));
      fs::remove(folder / name);
      continue;
    }
    Archive archive = Archive::loading_from(snapshot);
    try {
      evolution.state(archive);
    } catch (const std::exception& error) {
      throw Error(fmt::format("{}: the checkpoint does not fit this search: {}",
                              (folder / name).string(), error.what()));
    }
    return;
  }
}

void write_history(const Evolution& evolution, const ResultFolder& folder) {
  std::string csv = "generation,evaluations,best_so_far,best,mean,worst,failed\n";
  std::vector<Curve> curves{{"best so far"}, {"mean of a generation"}};
  long number = 0;
  for (const Generation& g : evolution.history()) {
    ++number;
    csv +=
        fmt::format("{},{},{},{},{},{},{}\n", number, number * evolution.scene().evolve.population,
                    csv_field(g.best_so_far), csv_field(g.best), csv_field(g.mean),
                    csv_field(g.worst), csv_field(g.failed));
    for (Curve& curve : curves) curve.x.push_back(static_cast<double>(number));
    curves[0].y.push_back(g.best_so_far);
    curves[1].y.push_back(g.mean);
  }
  folder.write("history.csv", csv);
  folder.write("fitness.svg", line_plot("generation", "fitness", curves));
}

/// For whoever looks into the folder meanwhile.
void write_so_far(const Evolution& evolution, const ResultFolder& folder) {
  if (const Candidate* best = evolution.best_so_far()) {
    const Scene& scene = evolution.scene();
    const Value document = evolution.scorer().genes().applied(scene.written, best->genes);
    folder.write("so_far.yaml",
                 to_yaml(scene.relocated(document.without("expect"), folder.path())));
  }
  write_history(evolution, folder);
}

void search(Evolution& evolution, const ResultFolder& folder, Progress& progress) {
  const int generations = evolution.scene().evolve.generations;
  // Saving is kept under a fiftieth of the time, however slow the disk.
  auto next_save = Clock::now() + std::chrono::milliseconds(100);
  while (!evolution.finished()) {
    evolution.next_generation();
    progress.update(static_cast<double>(evolution.generation()) / generations,
                    fmt::format("generation {}/{}, best {:.4g}", evolution.generation(),
                                generations, evolution.history().back().best_so_far));
    if (const auto now = Clock::now(); now >= next_save || evolution.finished()) {
      save_checkpoint(evolution, folder.path());
      write_so_far(evolution, folder);
      next_save =
          now + std::max<Clock::duration>(std::chrono::seconds(1), 50 * (Clock::now() - now));
    }
  }
}

void write_finalists(const std::vector<Finalist>& finalists, const ResultFolder& folder) {
  std::string csv =
      "generation,search_fitness,fitness,refined_fitness,other_engine_fitness,held_out_fitness\n";
  for (const Finalist& f : finalists) {
    csv += fmt::format("{},{},{},{},{},{}\n", f.generation, csv_field(f.candidate.fitness),
                       csv_field(f.plain), csv_field(f.refined), csv_field(f.other),
                       csv_field(f.unseen));
  }
  folder.write("finalists.csv", csv);
}

/// The best finalist that passes the audit, unless it is not half as good as the best; or else the
/// best. With its audit, if the scene allows any.
std::pair<const Finalist*, Value> audited(const Evolution& evolution,
                                          const std::vector<Finalist>& finalists,
                                          const Host& host) {
  const Scene& scene = evolution.scene();
  const double least = finalists[0].plain - std::abs(finalists[0].plain) / 2;
  Progress silent;
  Value first;
  for (int i = 0; i < std::min<int>(scene.evolve.audits, finalists.size()); ++i) {
    if (i > 0 && !(finalists[i].plain >= least)) continue;
    host.progress.update(1, "auditing the champion");
    const Value verdict =
        audit(evolution.scorer().genes().applied(scene.written, finalists[i].candidate.genes),
              {host.catalogue, silent});
    if (verdict["trusted"].number() != 0) return {&finalists[i], verdict};
    if (i == 0) first = verdict;
  }
  if (first) host.progress.note("Warning: the champion fails the audit: " + objections_of(first));
  return {finalists.data(), first};
}

/// What single precision leaves of a score that should be zero.
double negligible_fitness(const Evolution& evolution, const Finalist& champion) {
  const Scene& scene = evolution.scene();
  Simulation simulation(evolution.scorer().genes().applied(scene.written, champion.candidate.genes),
                        *scene.catalogue);
  simulation.run_to_end();
  return claims_of(simulation)[0].negligible(std::vector<double>(scene.models.size(), 1), 1e-4);
}

/// Writes the champion as a scene that expects what it did, so that `check` can guard it.
Value write_champion(const Evolution& evolution, const Finalist& champion,
                     const ResultFolder& folder) {
  const Scene& scene = evolution.scene();
  const Genes& genes = evolution.scorer().genes();
  const Value document = genes.applied(scene.written, champion.candidate.genes);
  Simulation simulation(document, *scene.catalogue);
  simulation.run_to_end();
  Value::Map expect;
  for (const std::string& term : evolution.scorer().fitness().terms()) {
    const double value = simulation.read(term);
    const auto rounded = [&](double part) {
      return Value::plain(fmt::format("{:.4g}", value + part * std::max(std::abs(value), 1e-3)));
    };
    expect.push_back({term, Value::Map{{"min", rounded(-0.05)}, {"max", rounded(0.05)}}});
  }
  folder.write("best.yaml",
               to_yaml(scene.relocated(document.with("expect", expect), folder.path())));
  const EngineKind own = evolution.scorer().engine();
  Value::Map engines{{name_of(own), champion.plain}};
  if (evolution.scorer().has_other_engine()) {
    engines.push_back({name_of(other_than(own)),
                       std::isfinite(champion.other) ? Value(champion.other) : Value()});
  }
  return Value::Map{{"fitness", champion.plain},
                    {"engines", engines},
                    {"search_fitness", champion.candidate.fitness},
                    {"refined_fitness", champion.refined},
                    {"generation", champion.generation},
                    {"scene", (folder.path() / "best.yaml").string()},
                    {"metrics", simulation.metrics()},
                    {"genes", genes.settings(champion.candidate.genes)}};
}

Value report_held_out(Evolution& evolution, const Finalist& champion) {
  const Score score = evolution.report_on(champion.candidate);
  return Value::Map{{"draws", evolution.held_out()},
                    {"fitness", score.failure ? Value() : Value(score.fitness)},
                    {"falls", score.falls},
                    {"fall_rate", score.falls / evolution.held_out()}};
}

}  // namespace

Value evolve(const Value& document, const Destination& destination, const Host& host) {
  const auto began = Clock::now();
  Evolution evolution(document, host.catalogue, host.team);
  if (host.gpu) evolution.use_gpu();
  const Scene& scene = evolution.scene();
  const ResultFolder folder(destination, "evolve", name_of_scene(document),
                            evolution.scorer().identity(), host.progress);
  if (const std::optional<Value> done = folder.result()) {
    // The folder may have moved since.
    return patched(with_front_in(*done, folder), "best.scene",
                   (folder.path() / "best.yaml").string())
        .with("folder", folder.path().string())
        .with("resumed_from", scene.evolve.generations);
  }
  if (!fs::exists(folder.path() / "scene.yaml")) {
    folder.write("scene.yaml",
                 to_yaml(scene.relocated(document.with("seed", scene.seed), folder.path())));
  }
  load_checkpoint(evolution, folder.path(), host.progress);
  const int resumed_from = evolution.generation();
  const std::optional<std::string>& objection = evolution.scorer().objection();
  if (objection) host.progress.note("Searching in single runs, not in lanes: " + *objection);

  search(evolution, folder, host.progress);
  write_history(evolution, folder);
  host.progress.update(1, "confirming the finalists");
  const std::vector<Finalist> finalists = evolution.finals();
  write_finalists(finalists, folder);
  const auto [chosen, verdict] = audited(evolution, finalists, host);
  const Finalist& champion = *chosen;
  const auto [low, high] =
      std::minmax({champion.candidate.fitness, champion.plain, champion.refined});
  if (high - low > tolerated_spread * std::abs(champion.plain) &&
      high - low > negligible_fitness(evolution, champion)) {
    host.progress.note(
        fmt::format("Warning: the champion scores {:.4g} in the search, {:.4g} in a single run and "
                    "{:.4g} with a step {} times as fine, so it may be an artefact. Raise "
                    "world.rate, or score several trials with noise.",
                    champion.candidate.fitness, champion.plain, champion.refined, finer));
  }

  double failed = 0;
  for (const Generation& generation : evolution.history()) failed += generation.failed;
  Value result = Value::Map{
      {"evaluations", static_cast<long>(scene.evolve.population) * scene.evolve.generations},
      {"failed_evaluations", failed},
      {"simulated_seconds", evolution.simulated_seconds()},
      {"wall_seconds", 0},
      {"lanes", !objection},
      {"device", evolution.scorer().fastest() == Scorer::In::gpu ? "cuda" : "cpu"},
      {"engine", name_of(evolution.scorer().engine())},
      {"resumed_from", resumed_from},
      {"seed", scene.seed},
      {"folder", folder.path().string()},
      {"best", write_champion(evolution, champion, folder)}};
  if (evolution.held_out() > 0)
    result = patched(result, "best.held_out", report_held_out(evolution, champion));
  if (!evolution.scorer().objectives().empty())
    result =
        with_front_in(result.with("front", write_front(evolution, folder, host.progress)), folder);
  if (verdict) result = result.with("audit", verdict);
  if (const Value archive = write_archive(evolution, folder))
    result = result.with("archive", archive);
  if (host.team != nullptr) result = result.with("cluster", host.team->statistics());
  result = result.with("wall_seconds", std::chrono::duration<double>(Clock::now() - began).count());
  folder.finish(result);
  for (const char* name : checkpoint_names) fs::remove(folder.path() / name);
  fs::remove(folder.path() / "so_far.yaml");
  return result;
}

}  // namespace wriggle
