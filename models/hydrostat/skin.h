#pragma once

#include <wriggle/rigged.h>

#include "models/hydrostat/tissue.h"

namespace wriggle::hydrostat {

/// A smooth tube through the rings with a dome on the tip, as its beads have. It darkens toward red
/// over a muscle that contracts, and pales toward blue over one that lengthens.
Drawing::Skin skin_of(const Tissue<double>& tissue, const Pose& world_from_model,
                      const Colour& resting);

/// A bone at each ring, with its y along the arm.
std::vector<Pose> bones_of(const Tissue<double>& tissue, const Pose& world_from_model);

/// That chain with the skin bound to it, as they are now. The bones are called `NAME.0` and so on.
Rig rig_of(const Tissue<double>& tissue, const Pose& world_from_model, const Colour& resting,
           const std::string& name);

}  // namespace wriggle::hydrostat
