#include <fmt/format.h>

#include <algorithm>

#include "runner/document/path.h"
#include "runner/files.h"
#include "runner/jobs/export.h"
#include "runner/output/c_source.h"
#include "runner/output/stored.h"
#include "runner/simulation/plugin_errors.h"
#include "runner/simulation/simulation.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

/// Rounding can grow in a net that feeds itself, so the recorded run is short.
constexpr int recorded_steps = 16;

std::string identifier_from(const fs::path& out) {
  const auto letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  std::string name = out.stem().string();
  const auto allowed = [&](char c) {
    return letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-' || c == '.';
  };
  if (!letter(name[0]) || !std::ranges::all_of(name, allowed)) {
    throw Error(out.string() +
                ": the names in C begin with this file's, so it must begin with a letter and go on "
                "with letters, digits, '_', '-' or '.'");
  }
  std::ranges::replace_if(name, [](char c) { return c == '-' || c == '.'; }, '_');
  return name;
}

/// Which channels a policy reads from outside, and which it writes.
struct Ports {
  std::vector<std::size_t> sensors;
  std::vector<std::size_t> actuators;
};

Ports ports_of(const SignalGraph& signals) {
  Ports ports;
  const auto has = [](const auto& list, std::size_t channel) {
    return std::ranges::count(list, channel) > 0;
  };
  for (const Connection& connection : signals.connections) {
    for (const std::size_t channel : connection.outputs) {
      if (!has(ports.actuators, channel)) ports.actuators.push_back(channel);
    }
  }
  for (const Connection& connection : signals.connections) {
    for (const std::size_t channel : connection.inputs) {
      if (!has(ports.actuators, channel) && !has(ports.sensors, channel))
        ports.sensors.push_back(channel);
    }
  }
  return ports;
}

CPolicy::Unit unit_of(const Scene& scene, const Connection& connection, const Ports& ports,
                      double rate) {
  const ControllerEntry& entry = connection.entry_in(scene);
  std::optional<CCode> code;
  while_building(scene, connection.path, entry.type, [&] { code = entry.plugin->c_code(); });
  if (!code || code->commands > code->state.size()) {
    throw error_at(scene.document, connection.path,
                   "a '" + entry.type +
                       "' cannot be written as C; `mlp`, `recurrent_net`, `cpg`, `serpenoid`, "
                       "`pulse` and `constant` can");
  }
  const double every = rate / connection.rate;
  if (std::abs(every - std::round(every)) > 1e-9 || every > 1e7) {
    throw error_at(
        scene.document, connection.path + ".rate",
        fmt::format("in C, each controller's rate has to divide the highest, and {:g} Hz "
                    "does not divide {:g}",
                    connection.rate, rate));
  }
  CPolicy::Unit unit{entry.type, *code, {}, {}, std::lround(every), connection.adds};
  const auto place = [](const std::vector<std::size_t>& list, std::size_t channel) -> std::size_t {
    return std::ranges::find(list, channel) - list.begin();
  };
  for (const std::size_t channel : connection.inputs) {
    const std::size_t sensor = place(ports.sensors, channel);
    unit.inputs.push_back(sensor +
                          (sensor < ports.sensors.size() ? 0 : place(ports.actuators, channel)));
  }
  for (const std::size_t channel : connection.outputs)
    unit.outputs.push_back(place(ports.actuators, channel));
  return unit;
}

/// The one model that has controllers.
int controlled_model(const Scene& scene) {
  int found = -1;
  for (int i = 0; i < std::ssize(scene.models); ++i) {
    const ModelEntry& model = scene.models[i];
    if (model.controllers.empty()) continue;
    if (found >= 0) {
      throw error_at(scene.document, model.path(),
                     fmt::format("'{}' has a controller too, and C is written for one model; "
                                 "remove the other's, as with --set {}=null",
                                 scene.models[found].name, model.path_of(model.controllers[0])));
    }
    found = i;
  }
  if (found < 0) throw error_at(scene.document, "models", "no model has a controller to export");
  return found;
}

void warn_of_events(const Scene& scene, Progress& progress) {
  for (const Event& event : plan_events(scene)) {
    for (const Change& change : event.changes) {
      const Binding& binding = scene.bindings[change.binding];
      if (dynamic_cast<const Controller*>(binding.owner) == nullptr) continue;
      progress.note(fmt::format(
          "Warning: {}",
          error_at(scene.document, "events", "the C keeps the starting value of " + binding.path)
              .what()));
    }
  }
}

void record_test(Simulation& simulation, const Connection& fastest, const Ports& ports,
                 CPolicy& policy) {
  for (; policy.test_steps < recorded_steps; ++policy.test_steps) {
    while (simulation.steps() < fastest.next_tick(simulation.steps())) simulation.step();
    for (const std::size_t channel : ports.sensors)
      policy.test_sensors.push_back(simulation.channels()[channel].read());
    simulation.step();
    for (const std::size_t channel : ports.actuators)
      policy.test_actuators.push_back(simulation.channels()[channel].read());
  }
}

}  // namespace

Value export_c(const Value& document, const fs::path& out, const Host& host) {
  const fs::path header = fs::path(out).replace_extension(".h");
  CPolicy policy{identifier_from(out)};
  warn_of_events(*read_scene(document, host.catalogue), host.progress);
  Simulation simulation(document.without("draw").without("channels").without("events"),
                        host.catalogue);
  const Scene& scene = simulation.scene();
  const int model = controlled_model(scene);
  const std::vector<Connection>& connections = simulation.signals().connections;
  const Connection& fastest = *std::ranges::max_element(connections, {}, &Connection::rate);
  const Ports ports = ports_of(simulation.signals());

  policy.rate = fastest.rate;
  Value result =
      Value::Map{{"out", out.string()}, {"header", header.string()}, {"rate", policy.rate}};
  const auto describe = [&](const char* key, const std::vector<std::size_t>& numbers) {
    std::vector<Channel> channels;
    std::vector<std::string> names;
    for (const std::size_t number : numbers) {
      const ChannelEntry& entry = simulation.channels()[number];
      names.push_back(entry.model == model ? entry.own.name : entry.name);
      channels.push_back({names.back(), entry.own.unit, {}, entry.own.range});
    }
    result = result.with(key, names);
    return channels;
  };
  policy.sensors = describe("sensors", ports.sensors);
  policy.actuators = describe("actuators", ports.actuators);
  for (const std::size_t channel : ports.actuators)
    policy.starts.push_back(simulation.channels()[channel].read());
  for (const Connection& connection : connections)
    policy.units.push_back(unit_of(scene, connection, ports, policy.rate));
  record_test(simulation, fastest, ports, policy);

  check_replaceable(out, c_banner);
  check_replaceable(header, c_banner);
  AtomicFile source(out);
  source.append(c_source(policy, header.filename().string()));
  write_file(header, c_header(policy));
  source.commit();
  return result;
}

}  // namespace wriggle
