#pragma once

#include <filesystem>

#include "runner/host.h"

namespace wriggle {

/// Writes a scene's assembly, as it starts and with the scenery around it, for MuJoCo. Warns of all
/// that is left out. Throws `Error`.
Value export_mjcf(const Value& document, const std::filesystem::path& out, const Host& host);

}  // namespace wriggle
