#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/host.h"

namespace wriggle {

/// An empty path means that there is no such file.
struct RunOptions {
  std::filesystem::path record{};
  std::filesystem::path csv{};
  std::filesystem::path plot{};
  std::filesystem::path save_state{};
  std::filesystem::path load_state{};
  std::vector<std::string> channels{};  ///< Patterns, for the CSV and the plot.
  double fps = 0;  ///< Samples a second; if 0, 60 in a recording and else every step.
};

/// Simulates a scene to its end. If it diverges, the recording, CSV and plot are written up to
/// there.
Value run(const Value& document, const RunOptions& options, const Host& host);

}  // namespace wriggle
