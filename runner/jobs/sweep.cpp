#include "runner/jobs/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "formats/plain_text.h"
#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/files.h"
#include "runner/jobs/run.h"
#include "runner/jobs/searches.h"
#include "runner/jobs/sweep_report.h"
#include "runner/parallel.h"
#include "runner/simulation/simulation.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_runs = 1'000'000;
constexpr int row_format = 1;

/// One scene with one combination of settings.
struct Group {
  std::string name;
  std::string scene;
  Value settings;
  Value document;
};

/// Each group once for each value of one `PATH=A,B`. The values are a YAML list without its
/// brackets.
std::vector<Group> varied(const std::vector<Group>& groups, const std::string& vary) {
  const std::size_t equals = vary.find('=');
  const std::string path = vary.substr(0, equals);
  const Value values = equals == std::string::npos ? Value()
                                                   : parse_yaml("[" + vary.substr(equals + 1) + "]",
                                                                "--vary " + vary, false);
  if (path.empty() || values.items().empty())
    throw Error("--vary " + vary + ": expected PATH=A,B, such as models.snake.links=6,12");
  if (path == "seed")
    throw Error("--vary " + vary + ": use --seeds and --seed, which pair the seeds across groups");
  if (groups.size() * values.items().size() > most_runs)
    throw Error("--vary " + vary + ": too many combinations");
  std::vector<Group> all;
  for (const Group& group : groups) {
    for (const Value& value : values.items()) {
      const std::string label = path.substr(path.rfind('.') + 1) + "=" + to_text(value);
      all.push_back({group.name + (group.name.empty() ? "" : ", ") + label, group.scene,
                     group.settings.with(path, value), with_setting(group.document, path, value)});
    }
  }
  return all;
}

std::vector<Group> make_groups(const std::vector<fs::path>& scenes, const SceneLoader& load,
                               const SweepOptions& options) {
  std::vector<Group> groups;
  for (const fs::path& scene : scenes) {
    const bool twins = std::ranges::count(scenes, scene.stem(), &fs::path::stem) > 1;
    const bool named = scenes.size() > 1 || options.vary.empty();
    groups.push_back({!named  ? ""
                      : twins ? scene.string()
                              : scene.stem().string(),
                      scene.string(), Value::Map{}, load(scene)});
  }
  for (const std::string& vary : options.vary) groups = varied(groups, vary);
  if (groups.size() * options.seeds > most_runs)
    throw Error(fmt::format("a sweep can have {} runs at most", most_runs));
  return groups;
}

const SearchJob* search_named(const std::string& name) {
  std::vector<std::string> known{"run"};
  for (const SearchJob& job : search_jobs()) {
    if (job.name == name) return &job;
    known.emplace_back(job.name);
  }
  if (name != "run") throw Error("--do " + name + ": expected " + listing(known, "or"));
  return nullptr;
}

class Sweep {
 public:
  Sweep(const std::vector<fs::path>& scenes, const SceneLoader& load, const SweepOptions& options,
        const Catalogue& catalogue)
      : options_(options),
        quiet_{catalogue, silent_},
        search_(search_named(options.job)),
        groups_(make_groups(scenes, load, options)) {
    if (!options.test.empty()) {
      if (options.job != "evolve") throw Error("--test tries champions, so it needs --do evolve");
      test_ = load_document(options.test);
      identity_.add(Simulation(test_, catalogue).scene().identity()).add(test_.hash());
    }
    for (const Group& group : groups_) {
      const Simulation simulation(group.document, catalogue);
      if (search_ != nullptr && !lookup(group.document, search_->needs)) {
        throw error_at(
            group.document, "",
            fmt::format("--do {} needs '{}' in the scene", search_->name, search_->needs));
      }
      if (&group == groups_.data()) first_seed_ = simulation.scene().seed;
      identity_.add(simulation.scene().identity()).add(group.document.hash());
    }
    identity_.add(options.job).add(options.seeds);
  }

  [[nodiscard]] std::string identity() const { return identity_.hex(); }
  [[nodiscard]] std::size_t size() const { return groups_.size() * options_.seeds; }
  [[nodiscard]] std::string_view headline() const {
    return search_ != nullptr ? search_->headline : "";
  }

  /// Runs one, unless it has been run before.
  [[nodiscard]] Value row(std::size_t index, const fs::path& runs) const {
    const Group& group = groups_[index / options_.seeds];
    const long seed = (first_seed_ + static_cast<long>(index % options_.seeds)) % (1L << 31);
    const fs::path folder = runs / fmt::format("{:04}", index + 1);
    const fs::path file = folder.string() + ".json";
    if (fs::exists(file)) return read_yaml(file).without("format");

    Value row = Value::Map{{"group", group.name},
                           {"scene", group.scene},
                           {"settings", group.settings},
                           {"seed", seed}};
    try {
      const Value document = group.document.with("seed", seed);
      row = row.with("result", search_ != nullptr ? search_->run(document, {folder, true}, quiet_)
                                                  : run(document, {}, quiet_));
      if (test_)
        row = row.with("test",
                       run(with_champion(test_.with("seed", seed), row["result"]), {}, quiet_));
    } catch (const Error& error) {
      if (error.status() != Status::diverged) throw;
      row = row.with("result", row["result"]).with("error", error.what());
    }
    write_file(file, to_json(row.with("format", row_format)));
    return row;
  }

 private:
  static Value with_champion(Value document, const Value& result) {
    for (const Value::Entry& gene : result["best"]["genes"].entries())
      document = with_setting(document, gene.key, gene.value);
    return document;
  }

  const SweepOptions& options_;
  Progress silent_;
  Host quiet_;
  const SearchJob* search_;
  std::vector<Group> groups_;
  Value test_;
  long first_seed_ = 0;
  Hash identity_;
};

}  // namespace

Value sweep(const std::vector<fs::path>& scenes, const SceneLoader& load,
            const SweepOptions& options, const Destination& destination, const Host& host) {
  const Sweep plan(scenes, load, options, host.catalogue);
  const ResultFolder folder(destination, "sweep", scenes[0].stem().string() + "-sweep",
                            plan.identity(), host.progress);
  const fs::path runs = folder.path() / "runs";
  fs::create_directories(runs);

  Value::List rows(plan.size());
  std::atomic<int> done = 0;
  parallel_for(rows.size(), [&](std::size_t i) {
    rows[i] = plan.row(i, runs);
    const int count = ++done;
    host.progress.update(count / static_cast<double>(rows.size()),
                         fmt::format("run {}/{}", count, rows.size()));
  });

  const Value tables = report_sweep(
      {rows, static_cast<std::size_t>(options.seeds), plan.headline(), options.metrics}, folder);
  const Value result = Value::Map{
      {"folder", folder.path().string()},
      {"failed", std::ranges::count_if(
                     rows, [](const Value& row) { return static_cast<bool>(row["error"]); })},
      {"tables", tables},
      {"rows", rows}};
  folder.finish(result);
  return result;
}

}  // namespace wriggle
