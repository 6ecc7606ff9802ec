#include "formats/mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "formats/assimp_module.h"
#include "formats/bytes.h"
#include "formats/module.h"
#include "formats/words.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t size_limit = 256U << 20U;

}  // namespace

Mesh read_mesh(const fs::path& path) {
  const auto refuse = [&](std::string_view cause) {
    throw FormatError(fmt::format("{}: {}", path.string(), cause));
  };
  const std::string extension = lowered(path.extension().string());
  if (extension != ".stl" && extension != ".obj" && extension != ".dae" && extension != ".ply") {
    refuse("a mesh must be an .stl, .obj, .dae or .ply file");
  }
  std::string bytes = read_bytes(path, size_limit);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.empty()) refuse("the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("this is a Git LFS pointer; fetch the mesh with `git lfs pull`");
  }

  static const auto import_triangles = reinterpret_cast<decltype(&wriggle_import_triangles)>(
      module_function("assimp", "wriggle_import_triangles", path));
  std::vector<Vec3> corners;
  std::string error;
  import_triangles(bytes, extension.substr(1), corners, error);
  if (!error.empty()) {
    // assimp has a name of its own for a file in memory.
    constexpr std::string_view alias = "$$$___magic___$$$";
    const std::size_t at = error.find(alias);
    if (at != std::string::npos) error.replace(at, alias.size(), path.stem().string());
    refuse("the mesh is damaged or cut off: " + error);
  }
  if (corners.empty()) refuse("the mesh has no triangles");

  Mesh mesh;
  mesh.triangles.resize(corners.size() / 3);
  std::map<std::array<double, 3>, int> seen;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3& corner = corners[i];
    if (!std::isfinite(norm(corner))) refuse("a vertex is not a finite number");
    const auto [entry, is_new] = seen.try_emplace({corner.x, corner.y, corner.z}, seen.size());
    if (is_new) mesh.vertices.push_back(corner);
    mesh.triangles[i / 3][i % 3] = entry->second;
  }
  return mesh;
}

Mesh scaled(Mesh mesh, const Vec3& scale) {
  for (Vec3& v : mesh.vertices) v = {scale.x * v.x, scale.y * v.y, scale.z * v.z};
  if (scale.x * scale.y * scale.z < 0) {
    for (auto& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
  }
  return mesh;
}

}  // namespace wriggle
