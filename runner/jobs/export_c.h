#pragma once

#include <filesystem>

#include "runner/host.h"

namespace wriggle {

/// Writes the controllers of a scene, as it is without its draws, to `out` and a header beside it.
/// It replaces only files that it wrote itself. Throws `Error`.
Value export_c(const Value& document, const std::filesystem::path& out, const Host& host);

}  // namespace wriggle
