#pragma once

#include <filesystem>

#include "runner/motion.h"

namespace wriggle {

/// Writes the model that has the most joints as a BVH skeleton, in metres with y up, and returns
/// the number of frames. A model's own x becomes z, so that a figure faces the front. Throws
/// `Error`.
int export_bvh(Motion& motion, const std::filesystem::path& out, double fps);

}  // namespace wriggle
