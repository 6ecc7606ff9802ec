#pragma once

#include <string>
#include <string_view>

namespace wriggle {

/// A user's text as XML text or as an attribute's value. What XML cannot hold at all becomes '?'.
std::string xml_text(std::string_view text);

}  // namespace wriggle
