// Values from and to YAML and JSON.
#pragma once

#include <filesystem>
#include <string>

#include "runner/document/value.h"

namespace wriggle {

/// One YAML (so also JSON) document, with merge keys resolved. Throws `Error` with the line.
Value read_yaml(const std::filesystem::path& file);

/// The same for text. `origin` names it in messages; with `lines` false they give no line.
Value parse_yaml(const std::string& text, const std::string& origin, bool lines = true);

/// Both write numbers exactly. JSON has null for a number that is not finite.
std::string to_yaml(const Value& value);
std::string to_json(const Value& value);

/// On one line, for messages and tables.
std::string to_text(const Value& value);

}  // namespace wriggle
