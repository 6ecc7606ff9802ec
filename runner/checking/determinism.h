#pragma once

#include <optional>
#include <string>

#include "runner/host.h"

namespace wriggle {

/// Runs a scene twice, and once more from snapshots restored into new simulations. Says when and in
/// whose state they first differ, if they do. That finds state that a plugin does not list.
std::optional<std::string> nondeterminism(const Value& document, const Catalogue& catalogue);

}  // namespace wriggle
