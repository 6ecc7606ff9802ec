#pragma once

#include "runner/output/result_folder.h"

namespace wriggle {

/// Plans for each of a scene's goals in turn, follows the plans in a single run and fills a result
/// folder. A goal that is not reached is a result too: `solved` is false, and `reason` says why.
Value plan(const Value& document, const Destination& destination, const Host& host);

}  // namespace wriggle
