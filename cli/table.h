#pragma once

#include <string>
#include <vector>

#include "runner/document/value.h"

namespace wriggle {

using TextRows = std::vector<std::vector<std::string>>;

/// Aligned columns, indented by two spaces. The last column is wrapped to fit 100 letters.
std::string columns(const TextRows& rows);

/// A Markdown table whose first row is its heading.
std::string markdown_table(const TextRows& rows);

/// `text` broken into lines of at most `width` letters, all but the first indented.
std::string wrapped(const std::string& text, std::size_t width = 100, std::size_t indent = 0);

/// A number to six digits, and anything else as in a scene.
std::string brief(const Value& value);

}  // namespace wriggle
