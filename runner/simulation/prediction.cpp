#include "runner/simulation/prediction.h"

#include <algorithm>

#include "plugins/capabilities/forward.h"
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

void Prediction::predict(std::size_t blocks, int ticks, const Steering& steering) {
  note_present();
  while (blocks_.size() < blocks) blocks_.push_back(maker_->make());
  long last = present_.simulation.steps();
  for (int tick = 0; tick < ticks; ++tick) last = present_.connection().next_tick(last + 1);
  for (std::size_t i = 0; i < blocks; ++i) blocks_[i]->restart(last);
  parallel_for(blocks, [&](std::size_t block) { run(block, ticks, steering); });
}

void Prediction::run(std::size_t block, int ticks, const Steering& steering) const {
  FutureBlock& futures = *blocks_[block];
  const Connection& connection = present_.connection();
  std::vector<Lanes> values(watched_.size());
  std::vector<Lanes> actuators(connection.outputs.size());
  for (std::size_t i = 0; const double last : present_.simulation.written(present_.index))
    actuators[i++].fill(static_cast<float>(last));
  std::vector<double> rows;
  std::array<double, lane_count> results{};

  long step = present_.simulation.steps();
  for (int tick = 0;; ++tick) {
    for (std::size_t w = 0; const auto& [formula, operands] : watched_) {
      rows.resize(lane_count * operands.size());
      for (std::size_t k = 0; const auto& [variable, channel] : operands) {
        const Lanes* read = variable != nullptr || tick == 0 ? nullptr : futures.reading(channel);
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
      if (!futures.diverged(lane)) continue;
      for (Lanes& value : values) value[lane] = automatic;
    }
    steering(block, tick, values, actuators);
    if (tick >= ticks) return;
    const long from = std::exchange(step, connection.next_tick(step + 1));
    futures.advance(actuators, from, step);
  }
}

}  // namespace wriggle
