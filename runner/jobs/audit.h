#pragma once

#include "runner/host.h"

namespace wriggle {

/// Whether what a scene shows is physics or an artefact of the simulator. The result has `trusted`,
/// and `tests`: each with `name`, `passed`, `value`, `limit`, `finding` and, if it failed,
/// `advice`. Throws `Error` for bad input; a run that diverges is a failed test.
Value audit(const Value& document, const Host& host);

/// What the failed tests found, in one line.
std::string objections_of(const Value& result);

}  // namespace wriggle
