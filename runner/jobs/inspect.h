#pragma once

#include "runner/host.h"

namespace wriggle {

/// Checks a whole scene, and lists its models, its channels and what a search of it would take.
Value inspect_scene(const Value& document, const Host& host);

}  // namespace wriggle
