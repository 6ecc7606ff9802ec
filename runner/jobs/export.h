// Motions, controllers and bodies in the formats of other programs.
#pragma once

#include <filesystem>

#include "runner/host.h"
#include "runner/motion.h"

namespace wriggle {

/// Writes the model that has the most joints as a BVH skeleton, in metres with y up, and returns
/// the number of frames. A model's own x becomes z, so that a figure faces the front. Throws
/// `Error`.
int export_bvh(Motion& motion, const std::filesystem::path& out, double fps);

/// Writes the controllers of a scene, as it is without its draws, to `out` and a header beside it.
/// It replaces only files that it wrote itself. Throws `Error`.
Value export_c(const Value& document, const std::filesystem::path& out, const Host& host);

/// Writes a scene's assembly, as it starts and with the scenery around it, for MuJoCo. Warns of all
/// that is left out. Throws `Error`.
Value export_mjcf(const Value& document, const std::filesystem::path& out, const Host& host);

}  // namespace wriggle
