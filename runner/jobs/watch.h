#pragma once

#include <memory>
#include <string>

#include "runner/host.h"
#include "runner/motion.h"

namespace wriggle {

/// A scene as something to watch. The catalogue must outlive it. Throws `Error`.
std::unique_ptr<Motion> watch(const Value& document, const Catalogue& catalogue);

}  // namespace wriggle
