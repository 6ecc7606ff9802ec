// A scene as data: its file, merged with those that it includes and changed by `--set`.
#pragma once

#include <filesystem>
#include <string>

#include "runner/document/value.h"

namespace wriggle {

inline constexpr int scene_format = 1;

/// Reads a scene file, or the champion or plan of a result folder. An MJCF or a URDF file is the
/// scene of that one model, called `robot`. Throws `Error`.
Value load_document(const std::filesystem::path& file);

/// The same for a scene that a program has made.
Value with_includes(const Value& document);

/// Applies `PATH=VALUE`, where the value is YAML and `null` removes the key. A setting that is
/// given so is no longer drawn.
Value with_setting(const Value& document, const std::string& assignment);
Value with_setting(const Value& document, const std::string& path, const Value& value);

/// The file that a text in a document names, as a path from the current directory.
std::filesystem::path file_named_by(const Value& text);

}  // namespace wriggle
