#pragma once

#include <filesystem>
#include <vector>

#include "runner/host.h"

namespace wriggle {

struct CheckOptions {
  std::filesystem::path junit{};
  bool update = false;
  bool search = false;
  bool determinism = false;
};

/// Holds scenes, and those in folders, to what they expect. A scene that cannot be read or diverges
/// fails like any other; only a path that does not lead to a scene throws `Error`.
Value check(const std::vector<std::filesystem::path>& paths, const SceneLoader& load,
            const CheckOptions& options, const Host& host);

}  // namespace wriggle
