#include "runner/simulation/prediction.h"

#include <algorithm>

#include "physics/gpu/driver.h"
#include "plugins/capabilities/forward.h"
#include "runner/error.h"
#include "runner/host.h"
#include "runner/parallel.h"

namespace wriggle {

Prediction::Prediction(Simulation& simulation, std::size_t connection)
    : present_{simulation, connection} {}

std::size_t Prediction::watch(const std::string& formula, const std::string& parameter) {
  const Simulation& simulation = present_.simulation;
  const std::string prefix = simulation.scene().models[present_.connection().model()].name + ".";
  std::optional<Watched> made;
  try {
    made.emplace(Watched{Formula(formula)});
  } catch (const std::invalid_argument& error) {
    throw InvalidParameter(parameter, error.what());
  }
  for (const std::string& name : made->formula.names()) {
    if (const Variable* variable = simulation.scene().variable(name)) {
      made->operands.push_back({&variable->value});
      continue;
    }
    std::optional<std::size_t> found = simulation.channels().find(prefix + name);
    if (!found) found = simulation.channels().find(name);
    if (!found) throw InvalidParameter(parameter, simulation.channels().no_match(name));
    std::vector<std::size_t>& channels = present_.channels;
    const auto place =
        static_cast<std::size_t>(std::ranges::find(channels, *found) - channels.begin());
    if (place == channels.size()) channels.push_back(*found);
    made->operands.push_back({nullptr, place});
  }
  watched_.push_back(std::move(*made));
  return watched_.size() - 1;
}

Parameters::Rows Prediction::synergies() const {
  const Simulation& simulation = present_.simulation;
  const ModelEntry& model = simulation.scene().models[present_.connection().model()];
  const auto* supple = dynamic_cast<const Supple*>(model.plugin.get());
  if (supple == nullptr) return {};
  const std::vector<std::size_t> all =
      simulation.channels().matching(model.name + ".*", Role::actuator);
  Parameters::Rows patterns;
  for (const std::vector<double>& whole : supple->synergies()) {
    std::vector<double> own;
    for (const std::size_t channel : present_.connection().outputs)
      own.push_back(whole.at(std::ranges::find(all, channel) - all.begin()));
    if (std::ranges::count(own, 0.0) < std::ssize(own)) patterns.push_back(std::move(own));
  }
  return patterns;
}

void Prediction::prepare() {
  Simulation& simulation = present_.simulation;
  if (present_.connection().next_tick(simulation.steps()) != simulation.steps()) return;
  if (!maker_) maker_.emplace(present_);
  if (maker_->needs_snapshot()) present_.snapshot = simulation.save();
}

// What futures do not simulate goes on at its present rate. That is the lesser of its last two, so
// a goal that jumps is not taken to fly on.
void Prediction::note_present() {
  const std::size_t count = present_.channels.size();
  const bool first = history_.size() != 2 * count;
  history_.resize(2 * count);
  changes_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double now = present_.simulation.channels()[present_.channels[i]].read();
    const double change = first ? 0 : now - history_[2 * i];
    const double before = std::exchange(history_[2 * i + 1], change);
    changes_[i] = std::clamp(change, std::min(0.0, before), std::max(0.0, before));
    history_[2 * i] = now;
  }
}

void Prediction::use_gpu() {
  the_gpu();
  if (!maker_) maker_.emplace(present_);
  maker_->require_gpu_route();
  on_gpu_ = true;
}

long Prediction::step_after(int ticks) const {
  long step = present_.simulation.steps();
  for (int tick = 0; tick < ticks; ++tick) step = present_.connection().next_tick(step + 1);
  return step;
}

std::vector<Lanes> Prediction::held_commands(std::size_t blocks) const {
  std::vector<Lanes> commands;
  for (std::size_t i = 0; i < blocks; ++i) {
    for (const double last : present_.simulation.written(present_.index))
      commands.emplace_back().fill(static_cast<float>(last));
  }
  return commands;
}

bool Prediction::gpu_agrees(int ticks) const {
  std::vector<Lanes> commands = held_commands(1);
  Random random;
  for (Lanes& command : commands) {
    for (float& value : command) value += static_cast<float>(random.uniform(-0.1, 0.1));
  }
  const auto outcome = [&](const std::unique_ptr<FutureBlock>& futures) {
    futures->restart(step_after(ticks));
    futures->advance(commands, present_.simulation.steps(), step_after(ticks));
    std::vector<Lanes> values(watched_.size());
    look(*futures, 0, ticks, values);
    return values;
  };
  const std::vector<Lanes> there = outcome(maker_->make_on_gpu(1));
  const std::vector<Lanes> here = outcome(maker_->make());
  return std::ranges::equal(std::as_bytes(std::span(there)), std::as_bytes(std::span(here)));
}

void Prediction::predict(std::size_t blocks, int ticks, const Steering& steering) try {
  note_present();
  if (on_gpu_ && !gpu_futures_ && !gpu_agrees(ticks)) {
    warn("the GPU's futures differ from the CPU's, so the CPU is taken");
    on_gpu_ = false;
  }
  if (on_gpu_) {
    if (std::exchange(gpu_blocks_, blocks) != blocks) gpu_futures_ = maker_->make_on_gpu(blocks);
    gpu_futures_->restart(step_after(ticks));
    return run(*gpu_futures_, 0, blocks, ticks, steering);
  }
  while (blocks_.size() < blocks) blocks_.push_back(maker_->make());
  for (std::size_t i = 0; i < blocks; ++i) blocks_[i]->restart(step_after(ticks));
  parallel_for(blocks, [&](std::size_t i) { run(*blocks_[i], i, 1, ticks, steering); });
} catch (const gpu::DriverError& error) {
  throw Error(error.what());
}

void Prediction::look(const FutureBlock& futures, std::size_t block, int tick,
                      std::span<Lanes> values) const {
  thread_local std::vector<double> rows;
  std::array<double, lane_count> results{};
  for (std::size_t w = 0; const auto& [formula, operands] : watched_) {
    rows.resize(lane_count * operands.size());
    for (std::size_t k = 0; const auto& [variable, channel] : operands) {
      const Lanes* read =
          variable != nullptr || tick == 0 ? nullptr : futures.reading(block, channel);
      const double shared =
          variable != nullptr ? *variable : history_[2 * channel] + tick * changes_[channel];
      for (std::size_t lane = 0; lane < lane_count; ++lane)
        rows[lane * operands.size() + k] = read != nullptr ? (*read)[lane] : shared;
      ++k;
    }
    formula.evaluate(rows, results);
    std::ranges::copy(results, values[w++].begin());
  }
  for (std::size_t lane = 0; lane < lane_count && tick > 0; ++lane) {
    if (!futures.diverged(block, lane)) continue;
    for (Lanes& value : values) value[lane] = automatic;
  }
}

void Prediction::run(FutureBlock& futures, std::size_t first, std::size_t count, int ticks,
                     const Steering& steering) const {
  const Connection& connection = present_.connection();
  std::vector<Lanes> values(count * watched_.size());
  std::vector<Lanes> actuators = held_commands(count);
  long step = present_.simulation.steps();
  for (int tick = 0;; ++tick) {
    const auto steer = [&](std::size_t i) {
      const std::span own = std::span(values).subspan(i * watched_.size(), watched_.size());
      look(futures, i, tick, own);
      const std::size_t each = connection.outputs.size();
      steering(first + i, tick, own, std::span(actuators).subspan(i * each, each));
    };
    count == 1 ? steer(0) : parallel_for(count, steer);
    if (tick >= ticks) return;
    const long from = std::exchange(step, connection.next_tick(step + 1));
    futures.advance(actuators, from, step);
  }
}

}  // namespace wriggle
