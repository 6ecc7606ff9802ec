// What a search keeps besides its best, a front or an archive: as scenes, a table and a picture.
#pragma once

#include "runner/output/result_folder.h"
#include "runner/search/evolution.h"

namespace wriggle {

/// Runs the optimizer's front again in single runs: plain, refined and in the other engine. Writes
/// the points that hold up, and returns them, the best in the first objective first.
Value write_front(Evolution& evolution, const ResultFolder& folder, Progress& progress);

/// A search's result, in which the scenes of any `front` are named where `folder` now is.
Value with_front_in(const Value& result, const ResultFolder& folder);

/// Runs each elite of the optimizer's archive in a single run, and writes `archive.csv`,
/// `archive.svg` and a scene for each under `cells/`. Returns the result's `archive`; null if there
/// is none.
Value write_archive(Evolution& evolution, const ResultFolder& folder);

}  // namespace wriggle
