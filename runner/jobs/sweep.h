#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/cluster/team.h"
#include "runner/host.h"
#include "runner/output/result_folder.h"

namespace wriggle {

struct SweepOptions {
  std::string job = "run";
  std::vector<std::string> vary{};  ///< Each `PATH=A,B,...`.
  int seeds = 1;
  std::vector<std::string> metrics{};
  std::filesystem::path test{};
  bool gpu = false;
};

/// Repeats a job for each scene, combination of settings and seed, and compares the groups. All
/// groups get the same seeds, counted on from the first scene's. A run that diverges is a row with
/// an `error`; a scene that is refused stops the sweep before it starts.
Value sweep(const std::vector<std::filesystem::path>& scenes, const SceneLoader& load,
            const SweepOptions& options, const Destination& destination, const Host& host);

/// What the other ranks do meanwhile. The arguments must outlive it.
Service sweeping_service(const std::vector<std::filesystem::path>& scenes, const SceneLoader& load,
                         const SweepOptions& options, const Catalogue& catalogue);

}  // namespace wriggle
