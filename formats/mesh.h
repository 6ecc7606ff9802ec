#pragma once

#include <wriggle/shape.h>

#include <filesystem>

namespace wriggle {

/// All triangles of an STL, OBJ, DAE or PLY file, in its own axes and with equal vertices merged. A
/// DAE's unit and node transforms are applied; its up axis is not, as in ROS. No other file is
/// opened. Throws FormatError.
Mesh read_mesh(const std::filesystem::path& path);

/// Stretched along its axes. A mirrored mesh still faces outward.
Mesh scaled(Mesh mesh, const Vec3& scale);

}  // namespace wriggle
