#pragma once

#include "runner/output/result_folder.h"
#include "runner/search/evolution.h"

namespace wriggle {

/// Runs each elite of the optimizer's archive in a single run, and writes `archive.csv`,
/// `archive.svg` and a scene for each under `cells/`. Returns the result's `archive`; null if there
/// is none.
Value write_archive(Evolution& evolution, const ResultFolder& folder);

}  // namespace wriggle
