#include "runner/simulation/futures.h"

#include <wriggle/predictor.h>

#include <algorithm>
#include <map>

#include "physics/gpu/fleet.h"
#include "plugins/capabilities/forward.h"
#include "runner/document/path.h"
#include "runner/host.h"
#include "runner/parallel.h"
#include "runner/simulation/lockstep.h"

namespace wriggle {
namespace {

/// Whether nothing that futures do could change a model's course: it is scenery, or is moved along
/// a path.
bool aloof(const Simulation& simulation, int model) {
  const ModelEntry& entry = simulation.scene().models[model];
  if (entry.plugin->scenery()) return true;
  const Body* body = simulation.world().find(entry.name);
  return body != nullptr && body->info().moves && simulation.models().totals(model).mass == 0;
}

struct Script final : ControllerLanes {
  void control(double /*time*/, std::span<const Lanes> /*sensors*/,
               std::span<Lanes> actuators) override {
    for (Lanes& actuator : actuators) actuator.fill(static_cast<float>(values.at(next++)));
  }

  std::vector<double> values;
  std::size_t next = 0;
};

/// Lanes of the bodies alone. Other controllers run beside them, in lanes of their own.
class LaneFutures : public FutureBlock {
 public:
  explicit LaneFutures(const Present& present) : present_(present) {}

  /// Returns what the lanes lack, if anything.
  std::string connect() {
    const Simulation& simulation = present_.simulation;
    std::string lack;
    const auto ref = [&](std::size_t channel) -> Lanes* {
      const ChannelEntry& entry = simulation.channels()[channel];
      if (entry.name == "time") return &time_;
      const auto [known, fresh] = refs_.try_emplace(channel);
      if (fresh && entry.model >= 0 && simulates(entry.model)) known->second = open(entry);
      if (known->second == nullptr && (entry.model < 0 || !aloof(simulation, entry.model)))
        lack = "the channel " + entry.name;
      return known->second;
    };
    for (const std::size_t channel : present_.channels) readings_.push_back(ref(channel));
    for (std::size_t i = 0; i < simulation.signals().connections.size(); ++i) {
      const Connection& connection = simulation.signals().connections[i];
      if (!simulates(connection.model())) continue;
      Unit& unit = units_.emplace_back(Unit{i, &connection});
      for (const std::size_t channel : connection.outputs) unit.outputs.push_back(ref(channel));
      if (i == present_.index) continue;
      for (const std::size_t channel : connection.inputs) unit.inputs.push_back(ref(channel));
      if (!predicts(unit) && !unit.inputs.empty() && !lanes_of(unit))
        lack = "the controller " + connection.path;
    }
    return simulates(present_.connection().model()) ? lack : "a shape that is moved along a path";
  }

  void restart(long last) final {
    const Simulation& simulation = present_.simulation;
    restart_bodies();
    for (const auto& [channel, lanes] : refs_) {
      if (lanes != nullptr) lanes->fill(static_cast<float>(simulation.channels()[channel].read()));
    }
    for (Unit& unit : units_) {
      const auto all = [](double value) {
        Lanes lanes;
        lanes.fill(static_cast<float>(value));
        return lanes;
      };
      unit.written.clear();
      for (const double value : simulation.written(unit.index)) unit.written.push_back(all(value));
      if (unit.index == present_.index || predicts(unit)) continue;
      unit.sensed.clear();
      for (const std::size_t channel : unit.connection->inputs)
        unit.sensed.push_back(all(simulation.channels()[channel].read()));
      // Those before it have already ticked in this step.
      unit.due =
          unit.connection->next_tick(simulation.steps() + (unit.index < present_.index ? 1 : 0));
      unit.controller = lanes_of(unit);
      if (!unit.controller) unit.controller = script_of(unit, last);
    }
  }

  void advance(std::span<const Lanes> commands, long from, long to) final {
    for (long step = from; step < to;) {
      const long next = control(commands, step, to);
      advance_bodies(static_cast<int>(next - step) * present_.simulation.scene().world.refine);
      step = next;
    }
  }

  /// Does what is due in `step`, and returns the step up to which the bodies can then go.
  long control(std::span<const Lanes> commands, long step, long to) {
    const auto show_time = [&](long at) {
      time_.fill(
          static_cast<float>(static_cast<double>(at) / present_.simulation.scene().world.rate));
    };
    std::ranges::copy(commands,
                      std::ranges::find(units_, present_.index, &Unit::index)->written.begin());
    long next = to;
    show_time(step);
    for (Unit& unit : units_) {
      if (!unit.controller) continue;
      if (unit.due <= step) tick(unit, step);
      next = std::min(next, unit.due);
    }
    deliver();
    show_time(next);
    return next;
  }

  [[nodiscard]] const Lanes* reading(std::size_t /*block*/, std::size_t place) const final {
    return readings_[place];
  }

  /// Null if no GPU could take its bodies over.
  [[nodiscard]] virtual Offloadable* offloadable() const = 0;

 protected:
  [[nodiscard]] virtual bool simulates(int model) const = 0;
  /// Null if the lanes do not have it.
  virtual Lanes* open(const ChannelEntry& channel) = 0;
  virtual void restart_bodies() = 0;
  virtual void advance_bodies(int steps) = 0;

  const Present& present_;

 private:
  struct Unit {
    std::size_t index;
    const Connection* connection;
    std::vector<Lanes*> inputs{}, outputs{};
    std::vector<Lanes> sensed{}, written{};
    std::unique_ptr<ControllerLanes> controller{};  ///< Without one, it holds what it wrote.
    long due = 0;
  };

  [[nodiscard]] const Controller& controller_of(const Unit& unit) const {
    return *unit.connection->entry_in(present_.simulation.scene()).plugin;
  }
  [[nodiscard]] bool predicts(const Unit& unit) const {
    return dynamic_cast<const Predictive*>(&controller_of(unit)) != nullptr;
  }

  /// Only lanes that can be refilled are known to carry a controller's state.
  [[nodiscard]] std::unique_ptr<ControllerLanes> lanes_of(const Unit& unit) const {
    const Controller& controller = controller_of(unit);
    std::unique_ptr<ControllerLanes> lanes = controller.lanes(std::vector(lane_count, &controller));
    return dynamic_cast<RefillableLanes*>(lanes.get()) != nullptr ? std::move(lanes) : nullptr;
  }

  /// A controller that senses nothing is run ahead, and then put back.
  [[nodiscard]] std::unique_ptr<ControllerLanes> script_of(const Unit& unit, long last) const {
    const Simulation& simulation = present_.simulation;
    Controller& controller = *unit.connection->entry_in(simulation.scene()).plugin;
    const Snapshot before = state_of(controller);
    auto script = std::make_unique<Script>();
    std::vector<double> values(simulation.written(unit.index).begin(),
                               simulation.written(unit.index).end());
    Random random;
    for (long step = unit.due; step < last; step = unit.connection->next_tick(step + 1)) {
      controller.control({static_cast<double>(step) / simulation.scene().world.rate,
                          unit.connection->period(),
                          {},
                          values,
                          random});
      script->values.insert(script->values.end(), values.begin(), values.end());
    }
    put_back(controller, before);
    return script;
  }

  void tick(Unit& unit, long step) {
    for (std::size_t i = 0; i < unit.inputs.size(); ++i) {
      if (unit.inputs[i] != nullptr) unit.sensed[i] = *unit.inputs[i];
    }
    unit.controller->control(time_[0], unit.sensed, unit.written);
    unit.due = unit.connection->next_tick(step + 1);
  }

  void deliver() {
    for (const Unit& unit : units_) {
      for (std::size_t i = 0; Lanes * output : unit.outputs) {
        if (!unit.connection->adds) output->fill(0);
        for (std::size_t k = 0; k < lane_count; ++k) (*output)[k] += unit.written[i][k];
        ++i;
      }
    }
    for (const Unit& unit : units_) {
      for (std::size_t i = 0; Lanes * output : unit.outputs) {
        const Range& range = unit.connection->actuators()[i++].range;
        for (float& value : *output) value = std::clamp<float>(value, range.min, range.max);
      }
    }
  }

  Lanes time_{};
  std::map<std::size_t, Lanes*> refs_;
  std::vector<const Lanes*> readings_;
  std::vector<Unit> units_;
};

class OwnFutures final : public LaneFutures {
 public:
  OwnFutures(const Present& present, std::unique_ptr<Futures> lanes)
      : LaneFutures(present), lanes_(std::move(lanes)) {}

  [[nodiscard]] Offloadable* offloadable() const override {
    return dynamic_cast<Imaged*>(lanes_.get());
  }
  [[nodiscard]] bool diverged(std::size_t /*block*/, std::size_t lane) const override {
    return lanes_->diverged(lane);
  }

 private:
  [[nodiscard]] bool simulates(int model) const override {
    return model == present_.connection().model();
  }
  Lanes* open(const ChannelEntry& channel) override { return lanes_->channel(channel.own.name); }
  void restart_bodies() override { lanes_->restart(); }
  void advance_bodies(int steps) override { lanes_->advance(steps); }

  std::unique_ptr<Futures> lanes_;
};

class TableFutures final : public LaneFutures {
 public:
  explicit TableFutures(const Present& present)
      : LaneFutures(present), lanes_(make_world_lanes(present.simulation.world())) {
    restart_bodies();
  }

  [[nodiscard]] Offloadable* offloadable() const override { return lanes_.get(); }
  [[nodiscard]] bool diverged(std::size_t /*block*/, std::size_t lane) const override {
    return lanes_->diverged(lane);
  }

 private:
  [[nodiscard]] bool simulates(int model) const override {
    return !aloof(present_.simulation, model);
  }
  Lanes* open(const ChannelEntry& channel) override {
    if (channel.actuator == nullptr)
      return channel.sensor >= 0 ? lanes_->sensor(channel.sensor) : nullptr;
    return lanes_->actuator(std::vector(lane_count, &present_.simulation.world()),
                            std::vector<const double*>(lane_count, channel.actuator));
  }
  void restart_bodies() override {
    for (std::size_t lane = 0; lane < lane_count; ++lane)
      lanes_->load(lane, present_.simulation.world());
  }
  void advance_bodies(int steps) override { lanes_->advance(steps); }

  std::unique_ptr<WorldLanes> lanes_;
};

/// Blocks of those, whose bodies take one launch from each tick of any controller to the next.
class GpuFutures final : public FutureBlock {
 public:
  GpuFutures(const Present& present, std::vector<std::unique_ptr<LaneFutures>> blocks)
      : present_(present), blocks_(std::move(blocks)) {
    std::vector<Offloadable*> bodies(blocks_.size());
    std::ranges::transform(blocks_, bodies.begin(), &LaneFutures::offloadable);
    fleet_.emplace(the_gpu(), std::move(bodies));
  }

  void restart(long last) override {
    for (const auto& block : blocks_) block->restart(last);
    fleet_->restart();
  }

  void advance(std::span<const Lanes> commands, long from, long to) override {
    const std::size_t each = commands.size() / blocks_.size();
    std::vector<long> next(blocks_.size());
    for (long step = from; step < to; step = next[0]) {
      parallel_for(blocks_.size(), [&](std::size_t i) {
        next[i] = blocks_[i]->control(commands.subspan(i * each, each), step, to);
      });
      fleet_->advance(static_cast<int>(next[0] - step) * present_.simulation.scene().world.refine);
    }
  }

  [[nodiscard]] const Lanes* reading(std::size_t block, std::size_t place) const override {
    return blocks_[block]->reading(0, place);
  }
  [[nodiscard]] bool diverged(std::size_t block, std::size_t lane) const override {
    return fleet_->diverged(block, lane);
  }

 private:
  const Present& present_;
  std::vector<std::unique_ptr<LaneFutures>> blocks_;
  std::optional<gpu::Fleet> fleet_;
};

/// Whole copies of the simulation, which can do whatever it can.
class CopiedFutures final : public FutureBlock {
 public:
  explicit CopiedFutures(const Present& present)
      : present_(present), readings_(present.channels.size()) {
    const Scene& scene = present.simulation.scene();
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      commands_[lane].resize(present.connection().outputs.size());
      copies_[lane] = std::make_unique<Simulation>(
          scene.written, *scene.catalogue,
          ReadOptions{.trial = scene.trial, .for_lanes = scene.world.for_lanes});
      copies_[lane]->stop_predicting();
      copies_[lane]->steer(present.connection().model(), commands_[lane],
                           present.connection().controller());
    }
  }

  void restart(long /*last*/) override { restored_ = false; }

  void advance(std::span<const Lanes> commands, long from, long to) override {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      for (std::size_t i = 0; i < commands.size(); ++i) commands_[lane][i] = commands[i][lane];
      if (restored_) continue;
      copies_[lane]->restore(present_.snapshot);
      copies_[lane]->meddling.actuators = present_.simulation.meddling.actuators;
      lockstep_.join(lane, *copies_[lane]);
    }
    restored_ = true;
    for (long step = from; step < to; ++step) lockstep_.step();
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      for (std::size_t i = 0; i < readings_.size() && !diverged(0, lane); ++i)
        readings_[i][lane] =
            static_cast<float>(copies_[lane]->channels()[present_.channels[i]].read());
    }
  }

  [[nodiscard]] const Lanes* reading(std::size_t /*block*/, std::size_t place) const override {
    return &readings_[place];
  }
  [[nodiscard]] bool diverged(std::size_t /*block*/, std::size_t lane) const override {
    return !lockstep_.holds(lane);
  }

 private:
  const Present& present_;
  std::array<std::vector<double>, lane_count> commands_;
  std::array<std::unique_ptr<Simulation>, lane_count> copies_;
  Lockstep lockstep_;
  std::vector<Lanes> readings_;
  bool restored_ = false;
};

/// Null, with the reason in `lack`, unless they have all that is needed.
std::unique_ptr<LaneFutures> connected(std::unique_ptr<LaneFutures> futures, std::string& lack) {
  const std::string found = futures->connect();
  if (found.empty()) return futures;
  lack = "lanes do not have " + found;
  return nullptr;
}

std::unique_ptr<LaneFutures> own_futures(const Present& present, std::string& lack) {
  const Scene& scene = present.simulation.scene();
  const auto* model =
      dynamic_cast<const Predictable*>(scene.models[present.connection().model()].plugin.get());
  std::unique_ptr<Futures> lanes = model != nullptr ? model->futures(scene.world.dt()) : nullptr;
  return lanes ? connected(std::make_unique<OwnFutures>(present, std::move(lanes)), lack) : nullptr;
}

std::unique_ptr<LaneFutures> table_futures(const Present& present, std::string& lack) {
  Simulation& simulation = present.simulation;
  for (int i = 0; const ModelEntry& model : simulation.scene().models) {
    if (aloof(simulation, i++) || model.plugin->declarative()) continue;
    if (lack.empty()) lack = "'" + model.name + "' has code of its own";
    return nullptr;
  }
  const std::optional<Objection> objection = objection_to_lanes(simulation.world());
  if (objection) lack = objection->reason;
  return objection ? nullptr : connected(std::make_unique<TableFutures>(present), lack);
}

}  // namespace

FutureMaker::FutureMaker(const Present& present) : present_(present) {
  std::string lack;
  route_ = own_futures(present, lack)     ? Route::own
           : table_futures(present, lack) ? Route::tables
                                          : Route::copies;
  if (route_ != Route::copies) return;
  warn(error_at(present.simulation.scene().document, present.connection().path,
                "its futures are whole copies of the scene, which is slower: " + lack)
           .what());
}

std::unique_ptr<FutureBlock> FutureMaker::make() const {
  if (route_ == Route::copies) return std::make_unique<CopiedFutures>(present_);
  std::string lack;
  return route_ == Route::own ? own_futures(present_, lack) : table_futures(present_, lack);
}

void FutureMaker::require_gpu_route() const {
  if (route_ == Route::tables) return;
  std::string lack;
  const std::unique_ptr<LaneFutures> own = own_futures(present_, lack);
  const auto* imaged = own ? static_cast<const Imaged*>(own->offloadable()) : nullptr;
  const std::optional<std::string> reason =
      imaged != nullptr ? imaged->objection_to_gpu() : "they need a model's own code";
  if (!reason) return;
  throw error_at(present_.simulation.scene().document, present_.connection().path,
                 "its futures cannot run on a GPU: " + *reason);
}

std::unique_ptr<FutureBlock> FutureMaker::make_on_gpu(std::size_t blocks) const {
  std::vector<std::unique_ptr<LaneFutures>> all(blocks);
  std::string lack;
  for (auto& block : all)
    block = route_ == Route::own ? own_futures(present_, lack) : table_futures(present_, lack);
  return std::make_unique<GpuFutures>(present_, std::move(all));
}

}  // namespace wriggle
