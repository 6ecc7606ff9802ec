#pragma once

#include "runner/output/result_folder.h"

namespace wriggle {

/// Searches a scene's genes and fills a result folder. A search that is stopped in any way can be
/// resumed, and ends as it would have.
Value evolve(const Value& document, const Destination& destination, const Host& host);

}  // namespace wriggle
