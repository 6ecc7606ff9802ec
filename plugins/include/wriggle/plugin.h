// The one door by which all plugins come in, built in or not.
#pragma once

#include <wriggle/parameters.h>
#include <wriggle/state.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#ifdef WRIGGLE_USES_BULLET
#include <LinearMath/btScalar.h>
#endif

namespace wriggle {

enum class Kind { model, controller, optimizer, reader, planner };

/// A named number that a model reports or obeys.
struct Channel {
  std::string name{};  ///< `QUANTITY` or `QUANTITY.PART`; scenes put `MODEL.` in front.
  std::string unit{};
  std::string help{};
  Range range{};  ///< The host keeps an actuator within it.
};

/// What all kinds share. The host makes one instance for each use and calls it from one thread at
/// a time; many run side by side, so a plugin keeps no mutable globals. It may throw.
class Plugin {
 public:
  Plugin() = default;
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  virtual ~Plugin() = default;

  /// Lists the parameters. Called once, first.
  virtual void declare(Parameters& /*parameters*/) {}

  /// Lists the state, for snapshots.
  virtual void state(State& /*state*/) {}

  /// Live parameters have changed, by an event, a slider or a restore.
  virtual void changed() {}
};

struct PluginType {
  Kind kind = Kind::model;
  std::string name{};
  std::string help{};  ///< Its first sentence stands in lists.
  std::function<std::unique_ptr<Plugin>()> make{};
  std::string example{};
};

class Registry {
 public:
  virtual ~Registry() = default;

  /// Offers `T`, a default-constructible plugin of any kind, to scenes as `type: NAME`. For a model
  /// whose channels depend on its parameters, `example` gives some in YAML, for `wriggle plugins`.
  template <class T>
  void add(std::string name, std::string help, std::string example = {}) {
    add({T::kind, std::move(name), std::move(help), [] { return std::make_unique<T>(); },
         std::move(example)});
  }

  virtual void add(PluginType type) = 0;
};

/// Rises whenever plugins have to be compiled again. Their source stays valid.
inline constexpr std::uint32_t interface_number = 2;

/// What a library was built against. The host reads it before it calls anything in the library.
struct Fingerprint {
  std::uint32_t interface;
  std::uint32_t bullet_version;  ///< 0 for a library that does not use Bullet.
  std::uint32_t scalar_size;
};

}  // namespace wriggle

#ifdef WRIGGLE_USES_BULLET
#define WRIGGLE_BULLET_BUILD BT_BULLET_VERSION, sizeof(btScalar)
#else
#define WRIGGLE_BULLET_BUILD 0, 0
#endif

/// A library's entry, once in each:
///
///     WRIGGLE_PLUGIN(registry) { registry.add<MyGait>("my_gait", "What it does."); }
#define WRIGGLE_PLUGIN(registry)                                                                   \
  extern "C" __attribute__((visibility("default")))                                                \
  const wriggle::Fingerprint wriggle_fingerprint{wriggle::interface_number, WRIGGLE_BULLET_BUILD}; \
  extern "C" __attribute__((visibility("default"))) void wriggle_register(                         \
      wriggle::Registry& registry)  // NOLINT(bugprone-macro-parentheses): a parameter's name
