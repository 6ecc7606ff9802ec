// What a front end gives to every job.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "plugins/catalogue.h"
#include "runner/document/value.h"

namespace wriggle {

/// Where a job says how it is doing, from any thread. This base class says nothing.
class Progress {
 public:
  virtual ~Progress() = default;
  virtual void update(double /*fraction_done*/, std::string_view /*status*/) {}
  virtual void note(std::string_view /*line*/) {}
};

/// Reads a scene as the front end wants it read, with any settings of the user's.
using SceneLoader = std::function<Value(const std::filesystem::path&)>;

class Team;
namespace gpu {
class Device;
}

struct Host {
  const Catalogue& catalogue;
  Progress& progress;
  Team* team = nullptr;  ///< Other ranks, over which `evolve` and `sweep` spread their work.
  bool gpu = false;      ///< Whether searches and predictions are to run on one.
};

/// Prints a warning to standard error, unless this process has printed the same before.
void warn(const std::string& message);
void mute_warnings();

/// The folders of the install, or of the build tree, wherever it has been moved.
std::filesystem::path library_folder();
std::filesystem::path program_folder();
std::filesystem::path data_folder();

/// The built-in plugins, then those on WRIGGLE_PLUGIN_PATH, then `more`.
Catalogue load_plugins(const std::vector<std::string>& more);

/// That of this process, which is opened at the first call. Throws `Error`.
const gpu::Device& the_gpu();

std::string_view version();

/// The build and the class of CPU, on which the last bits of a result depend.
Value provenance();

}  // namespace wriggle
