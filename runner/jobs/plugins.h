#pragma once

#include <string>

#include "runner/host.h"

namespace wriggle {

/// Descriptions (see scene/description.h) of all plugins by kind, or of the one called `name`. With
/// `channels`, each model is built with its example settings, and its own channels are listed.
Value::List describe_plugins(const Catalogue& catalogue, const std::string& name, bool channels);

}  // namespace wriggle
