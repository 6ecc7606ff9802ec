#include "runner/simulation/signal_graph.h"

#include <fmt/format.h>
#include <wriggle/predictor.h>

#include <algorithm>

#include "runner/document/path.h"
#include "runner/simulation/plugin_errors.h"

namespace wriggle {

Connection::Connection(const Scene& scene, const SceneView& world, const Channels& channels,
                       int model, std::size_t controller, const RunningGear* gear)
    : world_(&world), channels_(&channels), gear_(gear), model_(model), controller_(controller) {
  const ControllerEntry& entry = entry_in(scene);
  path = scene.models[model].path_of(entry);
  adds = entry.adds;
  prefix_ = scene.models[model].name + ".";
  rate = given_or(entry.rate, std::min(entry.plugin->default_rate(), scene.world.rate));
  if (!(rate > 0 && rate <= scene.world.rate)) {
    throw InvalidParameter(
        "rate",
        fmt::format("a controller cannot tick faster than the world's {:g} Hz", scene.world.rate));
  }
  steps_per_tick_ = scene.world.rate / rate;

  if (entry.actuators.empty()) throw InvalidParameter("actuators", "expected at least one pattern");
  for (const std::string& pattern : entry.actuators) {
    const std::vector<std::size_t> found = channels.matching(prefix_ + pattern, Role::actuator);
    if (found.empty()) {
      throw InvalidParameter("actuators", channels.no_match(pattern, model, Role::actuator));
    }
    for (const std::size_t channel : found) {
      if (std::ranges::count(outputs, channel) > 0) continue;
      outputs.push_back(channel);
      driven_.push_back(channels[channel].own);
    }
  }
}

std::vector<std::size_t> Connection::sense(std::string_view pattern, std::string_view parameter) {
  if (const auto known = subscribed_.find(pattern); known != subscribed_.end())
    return known->second;
  std::vector<std::size_t> found = channels_->readable(prefix_ + std::string(pattern));
  if (found.empty()) found = channels_->readable(pattern);
  if (found.empty())
    throw InvalidParameter(std::string(parameter), channels_->no_match(pattern, model_));
  for (std::size_t& channel : found) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(inputs, channel) - inputs.begin());
    if (place == inputs.size()) inputs.push_back(channel);
    channel = place;
  }
  return subscribed_[std::string(pattern)] = found;
}

void Connection::signal(Channel channel, const double& value) {
  signals.push_back({prefix_ + channel.name, std::move(channel), Role::gauge, model_,
                     [&value] { return value; }});
}

// Tick k comes in the first step that is not before its time.
long Connection::next_tick(long step) const {
  constexpr double slack = 1e-6;
  const double tick = std::floor((static_cast<double>(step - 1) + slack) / steps_per_tick_) + 1;
  return std::max(step, static_cast<long>(std::ceil(tick * steps_per_tick_ - slack)));
}

SignalGraph::SignalGraph(const Scene& scene, const SceneView& world, const BuiltModels& models,
                         Channels& channels) {
  std::vector<std::string> driver(channels.size());
  std::vector<bool> used(channels.size());
  for (int m = 0; const ModelEntry& model : scene.models) {
    for (std::size_t c = 0; const ControllerEntry& entry : model.controllers) {
      while_building(scene, model.path_of(entry), entry.type, [&] {
        Connection& connection =
            connections.emplace_back(scene, world, channels, m, c, models.gear(m));
        for (const std::size_t channel : connection.outputs) {
          const std::string& name = channels[channel].own.name;
          if (entry.adds && driver[channel].empty())
            throw InvalidParameter("add", "no earlier controller drives '" + name + "'");
          if (!entry.adds && !driver[channel].empty()) {
            throw InvalidParameter(
                "actuators",
                fmt::format("'{}' is already driven by {}; with `add: true` this one adds to it",
                            name, driver[channel]));
          }
          driver[channel] = connection.path;
          used[channel] = true;
        }
        entry.plugin->start(connection);
        if (dynamic_cast<const Predictive*>(entry.plugin.get()) != nullptr)
          connection.watches = true;
        for (ChannelEntry& signal : connection.signals) channels.add(std::move(signal));
        connection.signals.clear();
        used.resize(channels.size());
        for (const std::size_t channel : connection.inputs) used[channel] = true;
      });
      ++c;
    }
    ++m;
  }

  constexpr long most_delayed = 2'000'000;
  long delayed = 0;
  for (const ImperfectionEntry& entry : scene.imperfections) {
    const std::vector<std::size_t> found = channels.matching(entry.name);
    if (found.empty())
      throw error_at(scene.document, "channels." + entry.name, channels.no_match(entry.name));
    for (const std::size_t channel : found) {
      const bool for_agent = scene.agent >= 0 && (channels[channel].model == scene.agent ||
                                                  channels[channel].role != Role::actuator);
      if (!used[channel] && !for_agent) continue;
      delayed += scene.steps_in(entry.delay);
      if (delayed > most_delayed) {
        throw error_at(scene.document, "channels." + entry.name + ".delay",
                       "the delays of all channels may add up to 2 million steps at most");
      }
      // Of two patterns that match one channel, the later holds.
      std::erase_if(imperfections,
                    [&](const Imperfection& other) { return other.channel == channel; });
      imperfections.push_back({channel, entry.noise,
                               static_cast<std::size_t>(scene.steps_in(entry.delay)),
                               scene.random("noise." + channels[channel].name)});
    }
  }
}

}  // namespace wriggle
