#include "formats/mesh.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "formats/assimp_module.h"
#include "formats/bytes.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t size_limit = 256U << 20U;

using Import = decltype(&wriggle_import_triangles);

Import open_assimp() {
  // This code lies in a plugin, one folder below the libraries, or in a program beside them.
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&open_assimp), &self);
  const fs::path above = fs::absolute(self.dli_fname).parent_path() / "..";
  fs::path file = above / WRIGGLE_ASSIMP_MODULE;
  if (!fs::exists(file)) file = above / WRIGGLE_LIBRARY_DIR / WRIGGLE_ASSIMP_MODULE;
  void* module = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (module == nullptr) throw FormatError(fmt::format("cannot read meshes: {}", dlerror()));
  return reinterpret_cast<Import>(dlsym(module, "wriggle_import_triangles"));
}

}  // namespace

Mesh read_mesh(const fs::path& path) {
  const auto refuse = [&](std::string_view cause) {
    throw FormatError(fmt::format("{}: {}", path.string(), cause));
  };
  std::string extension = path.extension().string();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  if (extension != ".stl" && extension != ".obj" && extension != ".dae" && extension != ".ply") {
    refuse("a mesh must be an .stl, .obj, .dae or .ply file");
  }
  std::string bytes = read_bytes(path, size_limit);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.empty()) refuse("the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("this is a Git LFS pointer; fetch the mesh with `git lfs pull`");
  }

  static const Import import_triangles = open_assimp();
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
