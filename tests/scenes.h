// For tests that run scenes, written in YAML, through the built-in plugins.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/document/yaml.h"
#include "runner/host.h"
#include "runner/simulation/simulation.h"

namespace wriggle {

inline constexpr double g = 9.81;

using Settings = std::vector<std::string>;

inline const Catalogue& builtins() {
  static const Catalogue catalogue = load_plugins({});
  return catalogue;
}

inline const Host& quiet_host() {
  static Progress silent;
  static const Host host{builtins(), silent};
  return host;
}

/// A document, which messages call "scene.yaml", with `--set` settings.
inline Value yaml(const std::string& text, const Settings& settings = {}) {
  Value document = parse_yaml(text, "scene.yaml");
  // The tests of physics are run once for each engine.
  if (const char* engine = std::getenv("WRIGGLE_TEST_ENGINE"))
    document = with_setting(document, std::string("world.engine=") + engine);
  for (const std::string& setting : settings) document = with_setting(document, setting);
  return document;
}

/// A tolerance for the native engine, and a wider one for Bullet.
inline double by_engine(double native, double bullet) {
  return std::getenv("WRIGGLE_TEST_ENGINE") != nullptr ? bullet : native;
}

inline std::unique_ptr<Simulation> started(const std::string& text, const Settings& settings = {}) {
  return std::make_unique<Simulation>(yaml(text, settings), builtins());
}

inline std::unique_ptr<Simulation> finished(const std::string& text,
                                            const Settings& settings = {}) {
  auto simulation = started(text, settings);
  simulation->run_to_end();
  return simulation;
}

/// The message of what `call` throws.
inline std::string error_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline std::string refusal(const std::string& text, const Settings& settings = {}) {
  return error_of([&] { finished(text, settings); });
}

/// The mean time between a channel's upward crossings of `level`, over the rest of the run.
inline double period_of(Simulation& simulation, const std::string& channel, double level) {
  std::vector<double> crossings;
  for (double before = simulation.read(channel) - level; !simulation.finished();) {
    const double then = simulation.time();
    simulation.step();
    const double now = simulation.read(channel) - level;
    if (before < 0 && now >= 0)
      crossings.push_back(then + (simulation.time() - then) * before / (before - now));
    before = now;
  }
  if (crossings.size() < 2) return 0;
  return (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
}

/// Within a fraction of `wanted`.
inline auto Close(double wanted, double fraction) {
  return testing::DoubleNear(wanted, std::abs(wanted) * fraction);
}

/// A message that begins with a place and holds some words.
inline auto Says(const std::string& place, const std::string& words) {
  return testing::AllOf(testing::StartsWith(place), testing::HasSubstr(words));
}

}  // namespace wriggle
