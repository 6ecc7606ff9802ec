#include "runner/jobs/run.h"

#include <fmt/format.h>

#include <algorithm>

#include "runner/audit/accounts.h"
#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/output/plot.h"
#include "runner/output/recording.h"
#include "runner/output/trace.h"
#include "runner/search/fitness.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr StoredKind state_kind{"state", 2};

void load_state(Simulation& simulation, const fs::path& file) {
  StoredReader in(file, state_kind);
  if (in.get<std::uint64_t>() != simulation.scene().identity()) {
    throw Error(file.string() +
                ": this state is from another scene. The seed, world, variables, models, channels, "
                "measures, events and the files that they name must all be as they were; the "
                "duration may differ.");
  }
  const Snapshot snapshot = in.get_snapshot();
  try {
    simulation.restore(snapshot);
  } catch (const Error& error) {
    throw Error(file.string() + ": " + error.what());
  }
}

void check_not_input(const Scene& scene, const fs::path& output) {
  for (const std::string& key : scene.files) {
    std::error_code ignored;
    if (fs::equivalent(file_named_by(lookup(scene.document, key)), output, ignored)) {
      throw Error(output.string() + ": the scene reads this file, at " + key +
                  "; choose another name");
    }
  }
}

std::vector<std::string> scenery_of(const Simulation& simulation) {
  std::vector<std::string> names;
  for (int i = 0; const ModelEntry& model : simulation.scene().models) {
    if (!simulation.models().moves(i++)) names.push_back(model.name);
  }
  return names;
}

void warn_of(const Accounts& accounts) {
  if (const Excess& overlap = accounts.first_overlap; overlap.share() > 1) {
    warn(fmt::format("{} start {:.3g} m inside each other, and may be thrown apart", overlap.where,
                     overlap.size));
  }
  if (const Excess& energy = accounts.energy; energy.share() > 1) {
    warn(
        fmt::format("{:.3g} J came from nowhere {}, so the result may be an artefact; `wriggle "
                    "audit` says more",
                    energy.size, energy.where));
  }
}

/// All that is written while a simulation runs.
class Outputs {
 public:
  Outputs(const Simulation& simulation, const RunOptions& options)
      : simulation_(simulation), first_(simulation.steps()) {
    const Scene& scene = simulation.scene();
    const auto stride_for = [&](double fps) { return std::max(1L, scene.steps_in(1 / fps)); };
    frame_stride_ = stride_for(options.fps > 0 ? options.fps : 60);
    row_stride_ = options.fps > 0 ? stride_for(options.fps) : 1;
    if (!options.record.empty()) {
      recorder_.emplace(options.record, simulation.stage(),
                        static_cast<double>(frame_stride_) / scene.world.rate);
    }
    if (!options.csv.empty()) {
      check_not_input(scene, options.csv);
      check_replaceable(options.csv, "time,");
      columns_.emplace(simulation,
                       options.channels.empty() ? Trace::everything(simulation) : options.channels);
      csv_.emplace(options.csv).append(columns_->header());
    }
    if (!options.plot.empty()) {
      check_replaceable(options.plot, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=");
      plot_.emplace(options.plot);
      plotted_.emplace(simulation,
                       options.channels.empty() ? Trace::headlines(simulation) : options.channels);
      point_stride_ = std::max(row_stride_, scene.steps_in(scene.duration) / 4000);
      for (const ChannelEntry* channel : plotted_->channels) {
        curves_.push_back(
            {channel->name + (channel->own.unit.empty() ? "" : " (" + channel->own.unit + ")")});
      }
    }
  }

  void sample() {
    const auto due = [&](long stride) {
      return (simulation_.steps() - first_) % stride == 0 || simulation_.finished();
    };
    if (recorder_ && due(frame_stride_)) recorder_->add(simulation_.frame());
    if (csv_ && due(row_stride_)) csv_->append(columns_->row());
    for (std::size_t i = 0; i < curves_.size() && due(point_stride_); ++i) {
      curves_[i].x.push_back(simulation_.time());
      curves_[i].y.push_back(plotted_->channels[i]->read());
    }
  }

  void commit() {
    if (recorder_) recorder_->commit();
    if (csv_) csv_->commit();
    if (plot_) {
      plot_->append(line_plot("time (s)", curves_.size() == 1 ? curves_[0].name : "", curves_));
      plot_->commit();
    }
  }

 private:
  const Simulation& simulation_;
  long first_;
  long frame_stride_;
  long row_stride_;
  long point_stride_ = 1;
  std::optional<Recorder> recorder_;
  std::optional<Trace> columns_;
  std::optional<AtomicFile> csv_;
  std::optional<Trace> plotted_;
  std::optional<AtomicFile> plot_;
  std::vector<Curve> curves_;
};

}  // namespace

Value run(const Value& document, const RunOptions& options, const Host& host) {
  Simulation simulation(document, host.catalogue);
  std::optional<Fitness> fitness;
  if (simulation.scene().evolve.fitness) fitness.emplace(simulation);
  if (!options.load_state.empty()) load_state(simulation, options.load_state);
  if (simulation.steps() > simulation.scene().steps_in(simulation.scene().duration)) {
    throw Error(options.load_state.string() +
                ": this state is from after the scene's end; raise the duration");
  }
  if (host.gpu) simulation.predict_on_gpu();
  std::optional<StoredWriter> state;
  if (!options.save_state.empty()) state.emplace(options.save_state, state_kind);

  Outputs outputs(simulation, options);
  try {
    outputs.sample();
    warn_of(keep_accounts(simulation, [&] {
      outputs.sample();
      if (simulation.steps() % 1024 == 0)
        host.progress.update(simulation.time() / simulation.scene().duration, {});
    }));
  } catch (const Error& error) {
    if (error.status() == Status::diverged) outputs.commit();
    throw;
  }
  outputs.commit();

  Value::Map result{{"time", simulation.time()},
                    {"steps", simulation.steps()},
                    {"engine", name_of(simulation.world().kind())},
                    {"device", simulation.predicts_on_gpu() ? "cuda" : "cpu"},
                    {"state_hash", simulation.state_hash()},
                    {"metrics", simulation.metrics()},
                    {"scenery", scenery_of(simulation)}};
  if (const auto measure = simulation.cut_off()) result.push_back({"cut_off", *measure});
  if (fitness) result.push_back({"fitness", fitness->of(simulation)});
  if (state) {
    state->put(simulation.scene().identity());
    state->put(simulation.save());
    state->commit();
  }
  return result;
}

}  // namespace wriggle
