#pragma once

#include <optional>
#include <string>

#include "planners/forward/search.h"

namespace wriggle::forward {

/// Why no search can reach the goal, if that is plain from the start: it is inside fixed scenery,
/// or beyond the body's reach.
std::optional<std::string> obstruction(const Search& search);

}  // namespace wriggle::forward
