#pragma once

#include <wriggle/shape.h>

#include <filesystem>

namespace wriggle {

/// All triangles of an STL, OBJ, DAE, PLY or glTF file, in its own axes and with equal vertices
/// merged. Units and node transforms are applied; an up axis is not. No other file is opened but a
/// glTF's buffers, in its folder or below. Throws FormatError.
Mesh read_mesh(const std::filesystem::path& path);

struct Rig;

/// The skeleton and the skin of a glTF file, at rest, in its own axes. Throws FormatError.
Rig read_rig(const std::filesystem::path& path, std::vector<std::string>& warnings);

/// Stretched along its axes. A mirrored mesh still faces outward.
Mesh scaled(Mesh mesh, const Vec3& scale);

}  // namespace wriggle
