#pragma once

#include <filesystem>
#include <memory>

#include "runner/host.h"
#include "runner/motion.h"

namespace wriggle {

/// A scene as something to watch. The catalogue must outlive it. Throws `Error`.
std::unique_ptr<Motion> watch(const Value& document, const Catalogue& catalogue);

/// The same for a scene's file, a result folder or a recording.
std::unique_ptr<Motion> watch(const std::filesystem::path& file, const SceneLoader& load,
                              const Catalogue& catalogue);

}  // namespace wriggle
