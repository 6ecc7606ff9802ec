// What a front end gives to every job.
#pragma once

#include <filesystem>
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

struct Host {
  const Catalogue& catalogue;
  Progress& progress;
};

/// Prints a warning to standard error, unless this process has printed the same before.
void warn(const std::string& message);

/// The folder that holds the running program, from which an install's other folders are found.
std::filesystem::path program_folder();

/// The built-in plugins, then those on WRIGGLE_PLUGIN_PATH, then `more`.
Catalogue load_plugins(const std::vector<std::string>& more);

std::string_view version();

/// The build and the class of CPU, on which the last bits of a result depend.
Value provenance();

}  // namespace wriggle
