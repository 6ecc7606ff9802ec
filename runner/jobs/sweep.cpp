#include "runner/jobs/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "formats/plain_text.h"
#include "runner/cluster/shipping.h"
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

/// One `PATH=A,B`, whose values are a YAML list without its brackets.
Value::Entry variation(const std::string& vary) {
  const std::size_t equals = vary.find('=');
  const std::string path = vary.substr(0, equals);
  const Value values = equals == std::string::npos ? Value()
                                                   : parse_yaml("[" + vary.substr(equals + 1) + "]",
                                                                "--vary " + vary, false);
  if (path.empty() || values.items().empty())
    throw Error("--vary " + vary + ": expected PATH=A,B, such as models.snake.links=6,12");
  if (path == "seed")
    throw Error("--vary " + vary + ": use --seeds and --seed, which pair the seeds across groups");
  return {path, values};
}

/// Each group once for each value.
std::vector<Group> varied(const std::vector<Group>& groups, const std::string& path,
                          const Value& values) {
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
  Value::Map variations;
  double runs = static_cast<double>(groups.size()) * options.seeds;
  for (const std::string& vary : options.vary)
    runs *= static_cast<double>(variations.emplace_back(variation(vary)).value.items().size());
  if (runs > most_runs) throw Error(fmt::format("a sweep can have {} runs at most", most_runs));
  for (const Value::Entry& one : variations) groups = varied(groups, one.key, one.value);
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
        quiet_{catalogue, silent_, nullptr, options.gpu},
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
    if (options.gpu && options.job == "plan") throw Error("--device cuda needs --do run or evolve");
    if (options.gpu) the_gpu();
    identity_.add(options.job).add(options.seeds);
  }

  [[nodiscard]] std::string identity() const { return identity_.hex(); }
  [[nodiscard]] std::size_t size() const { return groups_.size() * options_.seeds; }
  [[nodiscard]] std::string_view headline() const {
    return search_ != nullptr ? search_->headline : "";
  }

  /// Runs one. A search puts its results in `folder`.
  [[nodiscard]] Value row(std::size_t index, const fs::path& folder) const {
    const Group& group = groups_[index / options_.seeds];
    const long seed = (first_seed_ + static_cast<long>(index % options_.seeds)) % (1L << 31);

    Value row = Value::Map{{"group", group.name},
                           {"scene", group.scene},
                           {"settings", group.settings},
                           {"seed", seed}};
    try {
      const Value document = group.document.with("seed", seed);
      row = row.with("result", search_ != nullptr ? search_->run(document, {folder, true}, quiet_)
                                                  : run(document, {}, quiet_));
      if (test_)
        row = row.with("test", run(with_champion(test_.with("seed", seed), row["result"]), {},
                                   {quiet_.catalogue, quiet_.progress}));
    } catch (const Error& error) {
      if (error.status() != Status::diverged) throw;
      row = row.with("result", row["result"]).with("error", error.what());
    }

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

/// The rows of a sweep, each kept in a file as soon as it is there.
class Rows {
 public:
  Rows(const Sweep& sweep, fs::path runs, Progress& progress)
      : all(sweep.size()), sweep_(sweep), runs_(std::move(runs)), progress_(progress) {
    fs::create_directories(runs_);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (fs::exists(file_of(i))) {
        all[i] = read_yaml(file_of(i)).without("format");
        ++done_;
      } else {
        missing_.push_back(i);
      }
    }
  }

  void complete(Team* team) {
    Workload workload{
        .identity = sweep_.identity(), .count = missing_.size(), .grain = 1, .singly = true};
    workload.work_here = [&](Workload::Share share) {
      parallel_for(share.last - share.first, [&](std::size_t k) {
        const std::size_t i = missing_[share.first + k];
        keep(i, sweep_.row(i, folder_of(i)));
      });
    };
    workload.ask = [&](Workload::Share share, Packet& request) {
      for (std::size_t k = share.first; k < share.last; ++k) {
        request.put(static_cast<double>(missing_[k]));
        request.put(folder_of(missing_[k]).string());
      }
    };
    workload.take = [&](Workload::Share share, Packet& reply) {
      for (std::size_t k = share.first; k < share.last; ++k) {
        unpack_folder(reply, folder_of(missing_[k]));
        keep(missing_[k], parse_yaml(reply.text(), "a row"));
      }
    };
    team != nullptr ? team->spread(workload) : workload.work_here({0, missing_.size()});
  }

  Value::List all;

 private:
  [[nodiscard]] fs::path folder_of(std::size_t index) const {
    return runs_ / fmt::format("{:04}", index + 1);
  }
  [[nodiscard]] fs::path file_of(std::size_t index) const {
    return folder_of(index).string() + ".json";
  }

  void keep(std::size_t index, const Value& row) {
    write_file(file_of(index), to_json(row.with("format", row_format)));
    all[index] = row;
    const int count = ++done_;
    progress_.update(count / static_cast<double>(all.size()),
                     fmt::format("run {}/{}", count, all.size()));
  }

  const Sweep& sweep_;
  fs::path runs_;
  Progress& progress_;
  std::vector<std::size_t> missing_;
  std::atomic<int> done_ = 0;
};

}  // namespace

Value sweep(const std::vector<fs::path>& scenes, const SceneLoader& load,
            const SweepOptions& options, const Destination& destination, const Host& host) {
  const Sweep plan(scenes, load, options, host.catalogue);
  const ResultFolder folder(destination, "sweep", scenes[0].stem().string() + "-sweep",
                            plan.identity(), host.progress);
  Rows table(plan, folder.path() / "runs", host.progress);
  table.complete(host.team);
  const Value::List& rows = table.all;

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

Service sweeping_service(const std::vector<fs::path>& scenes, const SceneLoader& load,
                         const SweepOptions& options, const Catalogue& catalogue) {
  const auto plan = std::make_shared<const Sweep>(scenes, load, options, catalogue);
  const auto work = [plan, &catalogue](Packet& request, Packet& reply) {
    struct Run {
      std::size_t index;
      fs::path home;
      fs::path folder;
      Value row{};
    };
    const ScratchFolder scratch;
    std::vector<Run> runs;
    while (!request.exhausted()) {
      runs.push_back({request.number<std::size_t>(), request.text(),
                      fs::canonical(scratch.path) / std::to_string(runs.size())});
    }
    parallel_for(runs.size(),
                 [&](std::size_t k) { runs[k].row = plan->row(runs[k].index, runs[k].folder); });
    for (const Run& one : runs) {
      pack_folder(one.folder, one.home, catalogue, reply);
      reply.put(to_json(rehomed(one.row, one.folder, one.home)));
    }
  };
  return {plan->identity(), work};
}

}  // namespace wriggle
