#pragma once

#include <filesystem>
#include <optional>

#include "runner/host.h"

namespace wriggle {

/// Checks a whole scene, and lists its models, its channels and what a search of it would take.
Value inspect_scene(const Value& document, const Host& host);

struct InspectedFile {
  Value result;
  std::string summary;
};

/// What the reader plugin for the file's extension says of it, or nothing if there is no such
/// reader. `settings` holds that reader's parameters.
std::optional<InspectedFile> inspect_file(const std::filesystem::path& file, const Value& settings,
                                          const Host& host);

}  // namespace wriggle
