// The front of a search over several objectives, as scenes, a table and a picture.
#pragma once

#include "runner/output/result_folder.h"
#include "runner/search/evolution.h"

namespace wriggle {

/// Runs the optimizer's front again in single runs: plain, refined and in the other engine. Writes
/// the points that hold up, and returns them, the best in the first objective first.
Value write_front(Evolution& evolution, const ResultFolder& folder, Progress& progress);

/// A search's result, in which the scenes of any `front` are named where `folder` now is.
Value with_front_in(const Value& result, const ResultFolder& folder);

}  // namespace wriggle
