#pragma once

#include "models/hydrostat/tissue.h"

namespace wriggle::hydrostat {

/// A smooth tube through the rings with a dome on the tip, as its beads have. It darkens toward red
/// over a muscle that contracts, and pales toward blue over one that lengthens.
Drawing::Skin skin_of(const Tissue<double>& tissue, const Pose& world_from_model,
                      const Colour& resting);

}  // namespace wriggle::hydrostat
