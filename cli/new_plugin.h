#pragma once

#include <string>

#include "runner/host.h"

namespace wriggle {

/// Writes the folder `name` from the template of that kind, whole or not at all. Throws `Error`.
Value new_plugin(const std::string& kind, const std::string& name, bool bullet,
                 const Catalogue& catalogue);

}  // namespace wriggle
