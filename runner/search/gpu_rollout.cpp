#include "runner/search/gpu_rollout.h"

#include <deque>
#include <map>

#include "physics/gpu/threads.h"
#include "runner/error.h"
#include "runner/host.h"
#include "runner/parallel.h"
#include "runner/search/lane_readout.h"
#include "runner/simulation/traced_channel.h"

namespace wriggle {
namespace {

using Op = Instruction::Op;

/// After so many steps the host takes its samples, retires lanes and heeds Ctrl-C.
constexpr long steps_per_launch = 32;

const Traceable* traceable(const ControllerEntry& entry) {
  return dynamic_cast<const Traceable*>(entry.plugin.get());
}

/// What the rows that come back from the GPU are, in their order.
struct Report {
  long step;
  int connection =
      -1;  ///< Whose sensors they are; or else a sample of the channels and the faults.
};

/// One block's measures and statistics, from what the GPU reports. They stay with the host, since
/// a formula's functions would round differently there.
class Observer {
 public:
  Observer(const Simulation& pattern, std::span<const std::string> wanted, std::size_t first,
           std::span<LaneResult> results)
      : pattern_(pattern),
        first_(first),
        results_(results),
        running_((1U << results.size()) - 1),
        readout_(
            pattern, [this](std::size_t channel) { return ChannelRef<Lanes>{&channels[channel]}; },
            wanted) {
    for (const Connection& connection : pattern.signals().connections)
      seen_.emplace_back(connection);
  }

  void read(std::span<const Report> reports, std::span<const float> rows, std::size_t lanes,
            gpu::Threads& threads) {
    const auto take = [&](Lanes& into) {
      std::ranges::copy(rows.subspan(first_, results_.size()), into.begin());
      rows = rows.subspan(lanes);
    };
    std::vector<Lanes> sensors;
    for (const Report& report : reports) {
      if (finished()) return;
      if (report.connection >= 0) {
        sensors.resize(pattern_.signals().connections[report.connection].inputs.size());
        std::ranges::for_each(sensors, take);
        seen_[report.connection].add(sensors);
        continue;
      }
      for (auto& [number, values] : channels) take(values);
      take(faults_);
      sample(report.step, threads);
    }
  }

  [[nodiscard]] bool finished() const { return running_ == 0; }

  std::map<std::size_t, Lanes> channels;  ///< That it samples.

 private:
  void sample(long step, gpu::Threads& threads) {
    const Scene& scene = pattern_.scene();
    const unsigned outside = readout_.sample(step);
    const unsigned ended = step == scene.steps_in(scene.duration) ? running_ : running_ & outside;
    for (std::size_t lane = 0; (ended >> lane) != 0; ++lane) {
      if ((ended >> lane & 1U) == 0) continue;
      results_[lane] = {readout_.values(lane),
                        static_cast<double>(step) / scene.world.rate,
                        faults_[lane] != 0,
                        (outside >> lane & 1U) != 0,
                        {}};
      for (const SensorSums<Lanes>& sums : seen_) sums.append(lane, results_[lane].moments);
      threads.retire(first_ + lane);
    }
    running_ &= ~ended;
  }

  Lanes faults_{};
  const Simulation& pattern_;
  std::size_t first_;  ///< Its first lane among the GPU's.
  std::span<LaneResult> results_;
  unsigned running_;
  LaneReadout readout_;
  std::vector<SensorSums<Lanes>> seen_;
};

/// Controllers that sense nothing, and so can run ahead of the GPU on the host.
class OpenLoop {
 public:
  OpenLoop(const Connection& connection, std::span<const LoadedBlock> blocks) {
    for (const LoadedBlock& block : blocks) {
      Block& own = blocks_.emplace_back(Block{controller_lanes(connection, block.scenes)});
      for (const std::size_t channel : connection.outputs)
        own.actuators.push_back(connection.adds ? Lanes{} : *block.body->channel(channel));
    }
  }

  void tick(double time) {
    parallel_for(blocks_.size(),
                 [&](std::size_t i) { blocks_[i].lanes->control(time, {}, blocks_[i].actuators); });
  }
  [[nodiscard]] const Lanes& written(std::size_t block, std::size_t actuator) const {
    return blocks_[block].actuators[actuator];
  }

 private:
  struct Block {
    std::unique_ptr<ControllerLanes> lanes;
    std::vector<Lanes> actuators{};
  };

  std::vector<Block> blocks_;
};

/// Writes the steps of a rollout on a tape, as `LaneRollout` would take them.
class Tracer {
 public:
  Tracer(const Simulation& pattern, std::span<const LoadedBlock> blocks,
         const std::map<std::size_t, Lanes>& sampled)
      : pattern_(pattern), blocks_(blocks) {
    for (const Connection& connection : pattern.signals().connections) {
      std::vector<const Controller*> lanes;
      for (const LoadedBlock& block : blocks) {
        for (const Scene* scene : block.scenes)
          lanes.push_back(connection.entry_in(*scene).plugin.get());
      }
      const Traceable* own = traceable(connection.entry_in(*blocks[0].scenes[0]));
      controllers_.push_back(own != nullptr ? own->traced(lanes, tape) : run_ahead(connection));
    }
    loop_.emplace(pattern.signals(), pattern.channels(), std::bind_front(&Tracer::open, this),
                  [this](std::size_t i, double /*time*/, auto sensors, auto actuators) {
                    tick(i, sensors, actuators);
                  });
    for (const auto& [number, values] : sampled) sampled_.push_back(open(number));
    add_drives();
  }

  [[nodiscard]] bool has_all_controllers() const {
    return std::ranges::none_of(controllers_, std::logical_not());
  }

  void sample(long step) {
    for (const ChannelRef<Traced>& ref : sampled_) tape.record(ref.read());
    tape.record(tape.add(Op::diverged) + loop_->poison());
    reports.push_back({step});
  }

  /// From `step` to the next.
  void advance(long step) {
    const WorldSettings& world = pattern_.scene().world;
    now_ = static_cast<double>(step) / world.rate;
    loop_->run(step, now_);
    if (std::ranges::any_of(drives_, [](const Drive& drive) { return drive.command->stale; })) {
      for (const auto& [command, gain, offset, place] : drives_) {
        tape.add(Op::actuate, place, gain * command->value + offset);
        command->stale = false;
      }
    }
    for (int i = 0; i < world.refine; ++i) {
      for (const Push& push : pattern_.pushes()) {
        if (!push.acts_in(step)) continue;
        tape.add(Op::push, static_cast<int>(push.link), Traced(push.force.x), Traced(push.force.y),
                 Traced(push.force.z));
      }
      tape.add(Op::advance, 1);
    }
    time_.value = Traced(static_cast<double>(step + 1) / world.rate);
    for (auto& [number, channel] : channels_) channel.stale = channel.sensor >= 0;
  }

  Tape tape;
  std::vector<Report> reports;

 private:
  struct Drive {
    TracedChannel* command;
    Traced gain, offset;
    int place;
  };

  /// `of_block` gives the `Lanes` of the block with that index.
  Traced input(const auto& of_block) {
    std::vector<float> values;
    for (std::size_t i = 0; i < blocks_.size(); ++i)
      std::copy_n(of_block(i).begin(), blocks_[i].scenes.size(), std::back_inserter(values));
    return tape.input(std::move(values));
  }

  Traceable::Ticks run_ahead(const Connection& connection) {
    return [this, &ahead = open_loops_.emplace_back(connection, blocks_)](
               std::span<const Traced> /*sensors*/, std::span<Traced> actuators) {
      ahead.tick(now_);
      for (std::size_t k = 0; k < actuators.size(); ++k)
        actuators[k] = input([&](std::size_t i) -> const Lanes& { return ahead.written(i, k); });
    };
  }

  ChannelRef<Traced> open(std::size_t number) {
    const ChannelEntry& entry = pattern_.channels()[number];
    if (entry.model < 0) return {&time_};
    const auto [place, fresh] = channels_.try_emplace(number, TracedChannel{&tape});
    const Lanes* lanes = blocks_[0].body->channel(number);
    if (fresh && entry.actuator != nullptr) {
      place->second.value =
          input([&](std::size_t i) -> const Lanes& { return *blocks_[i].body->channel(number); });
      commands_[lanes] = &place->second;
    } else if (fresh) {
      Offloadable& block = *blocks_[0].body->offloadable();
      place->second.sensor = *std::ranges::find(block.sensors(), lanes,
                                                [&](int sensor) { return block.sensor(sensor); });
    }
    return {&place->second};
  }

  void add_drives() {
    for (std::size_t k = 0; k < blocks_[0].body->offloadable()->drive_count(); ++k) {
      const auto drive = [&](std::size_t i) -> const Offloadable::Drive& {
        return blocks_[i].body->offloadable()->drive(k);
      };
      drives_.push_back({commands_.at(drive(0).command),
                         input([&](std::size_t i) -> const Lanes& { return drive(i).gain; }),
                         input([&](std::size_t i) -> const Lanes& { return drive(i).offset; }),
                         drive(0).place});
    }
  }

  void tick(std::size_t connection, std::span<const Traced> sensors, std::span<Traced> actuators) {
    if (!pattern_.signals().connections[connection].statistics.empty()) {
      for (const Traced& sensor : sensors) tape.record(sensor);
      reports.push_back({.step = 0, .connection = static_cast<int>(connection)});
    }
    controllers_[connection](sensors, actuators);
  }

  const Simulation& pattern_;
  std::span<const LoadedBlock> blocks_;
  double now_ = 0;
  std::deque<OpenLoop> open_loops_;
  TracedChannel time_{&tape};
  std::map<std::size_t, TracedChannel> channels_;
  std::map<const Lanes*, TracedChannel*> commands_;  ///< By the first block's actuators.
  std::vector<ChannelRef<Traced>> sampled_;
  std::vector<Drive> drives_;
  std::vector<Traceable::Ticks> controllers_;
  std::optional<ControlLoop<Traced>> loop_;
};

std::vector<LaneResult> run_together(const Simulation& pattern, std::span<const LoadedBlock> blocks,
                                     std::span<const std::string> wanted) {
  std::vector<gpu::Threads::Source> sources;
  for (const LoadedBlock& block : blocks) {
    for (std::size_t lane = 0; lane < block.scenes.size(); ++lane)
      sources.push_back({block.body->offloadable(), lane});
  }
  const std::unique_ptr<gpu::Threads> threads = gpu::Threads::from(the_gpu(), sources);
  std::vector<LaneResult> results(sources.size());
  std::deque<Observer> observers;
  for (std::size_t first = 0; const LoadedBlock& block : blocks) {
    observers.emplace_back(pattern, wanted, first,
                           std::span(results).subspan(first, block.scenes.size()));
    first += block.scenes.size();
  }
  Tracer tracer(pattern, blocks, observers[0].channels);
  if (!tracer.has_all_controllers()) return {};

  const long last = pattern.scene().steps_in(pattern.scene().duration);
  for (long step = 0; !std::ranges::all_of(observers, &Observer::finished);) {
    for (const long stop = std::min(step + steps_per_launch, last + 1); step < stop; ++step) {
      if (step == last || !pattern.measures().empty()) tracer.sample(step);
      if (step < last) tracer.advance(step);
    }
    const std::span<const float> rows = threads->play(tracer.tape);
    parallel_for(observers.size(), [&](std::size_t i) {
      observers[i].read(tracer.reports, rows, sources.size(), *threads);
    });
    tracer.reports.clear();
  }
  return results;
}

// Running changes nothing in the blocks but their controllers, so those that did not fit can be run
// again.
std::vector<LaneResult> run_in_pieces(const Simulation& pattern,
                                      std::span<const LoadedBlock> blocks,
                                      std::span<const std::string> wanted) {
  std::vector<std::pair<Controller*, Snapshot>> before;
  for (const Connection& connection : pattern.signals().connections) {
    if (traceable(connection.entry_in(pattern.scene())) != nullptr) continue;
    for (const LoadedBlock& block : blocks) {
      for (const Scene* scene : block.scenes) {
        Controller& controller = *connection.entry_in(*scene).plugin;
        before.emplace_back(&controller, state_of(controller));
      }
    }
  }
  try {
    return run_together(pattern, blocks, wanted);
  } catch (const gpu::OutOfMemory&) {
    if (blocks.size() == 1) throw;
  }
  for (const auto& [controller, snapshot] : before) put_back(*controller, snapshot);
  std::vector<LaneResult> results = run_in_pieces(pattern, blocks.first(blocks.size() / 2), wanted);
  std::vector<LaneResult> rest = run_in_pieces(pattern, blocks.subspan(blocks.size() / 2), wanted);
  if (results.empty() || rest.empty()) return {};
  std::ranges::move(rest, std::back_inserter(results));
  return results;
}

}  // namespace

std::vector<LaneResult> run_on_gpu(const Simulation& pattern, std::span<const LoadedBlock> blocks,
                                   std::span<const std::string> wanted) {
  try {
    return run_in_pieces(pattern, blocks, wanted);
  } catch (const gpu::DriverError& error) {
    throw Error(std::string(error.what()) + ". A search goes on with --resume, on either device");
  }
}

}  // namespace wriggle
