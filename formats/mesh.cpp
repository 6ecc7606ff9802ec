#include "formats/mesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "formats/assimp_module.h"
#include "formats/bytes.h"
#include "formats/mesh_text.h"
#include "formats/module.h"
#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t size_limit = 256U << 20U;

[[noreturn]] void refuse(const fs::path& path, std::string_view cause) {
  throw FormatError(fmt::format("{}: {}", path.string(), cause));
}

constexpr std::size_t stl_header = 84;  // It ends with the number of facets.
constexpr std::size_t stl_facet = 50;

std::uint32_t stl_count(std::string_view bytes) {
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[stl_header - sizeof count], sizeof count);
  return count;
}

/// Both kinds may begin with "solid", but four letters, even in UTF-16, make a far greater count
/// than a file holds.
bool is_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header) return false;
  const bool utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  return stl_count(bytes) < (utf16 ? bytes.size() / stl_facet : 1U << 24U);
}

/// Some exporters pad the file, and those that stream it leave the count at 0.
void trim_binary_stl(std::string& bytes, const fs::path& path) {
  std::uint32_t count = stl_count(bytes);
  const std::size_t held = (bytes.size() - stl_header) / stl_facet;
  const bool whole = (bytes.size() - stl_header) % stl_facet == 0;
  if (count == 0 && whole) count = held;
  const std::size_t end = stl_header + count * stl_facet;
  const bool more_facets =
      whole && bytes.find_first_not_of(std::string("\0 ", 2), end) != std::string::npos;
  if (count > held || more_facets) {
    refuse(path,
           fmt::format(
               "the mesh is damaged or cut off: its header counts {} triangles, and it holds {}",
               count, held));
  }
  if (count == 0) refuse(path, "the mesh has no triangles");
  std::memcpy(&bytes[stl_header - sizeof count], &count, sizeof count);
  bytes.resize(end);
}

/// The file that a glTF's URI names.
fs::path buffer_path(const fs::path& gltf, std::string uri) {
  for (std::size_t at = 0; (at = uri.find('%', at)) != std::string::npos; ++at) {
    unsigned char byte = 0;
    const char* end = uri.data() + std::min(at + 3, uri.size());
    if (std::from_chars(&uri[at] + 1, end, byte, 16).ptr == &uri[at] + 3) {
      uri.replace(at, 3, 1, static_cast<char>(byte));
    }
  }
  const fs::path name = fs::path(uri).lexically_normal();
  if (name.empty() || name.is_absolute() || *name.begin() == "..") {
    throw FormatError(fmt::format("'{:.200}' is not in the mesh's folder or below", uri));
  }
  return gltf.parent_path() / name;
}

/// Calls `import(read_buffer, error)`, and refuses the file if that sets the error.
template <class Import>
void import_by_assimp(const std::string& format, const fs::path& path, const Import& import) {
  std::map<std::string, std::string> buffers;
  std::string buffer_error;
  const auto read_buffer = [&](const std::string& uri) -> const std::string* {
    if (format != "gltf" && format != "glb") return nullptr;
    try {
      if (!buffers.contains(uri)) buffers[uri] = read_bytes(buffer_path(path, uri), size_limit);
      return &buffers[uri];
    } catch (const FormatError& error) {
      buffer_error = error.what();
      return nullptr;
    }
  };
  std::string error;
  import(read_buffer, error);
  if (error.empty()) return;
  if (!buffer_error.empty()) refuse(path, "a buffer is missing: " + buffer_error);

  // assimp has a name of its own for a file in memory.
  constexpr std::string_view alias = "$$$___magic___$$$";
  const std::size_t at = error.find(alias);
  if (at != std::string::npos) error.replace(at, alias.size(), path.stem().string());
  refuse(path, "the mesh is damaged or cut off: " + error);
}

std::vector<Vec3> import_corners(const std::string& bytes, const std::string& format,
                                 const fs::path& path) {
  auto* const import_triangles = reinterpret_cast<decltype(&wriggle_import_triangles)>(
      module_function("assimp", "wriggle_import_triangles", path));
  std::vector<Vec3> corners;
  import_by_assimp(format, path, [&](const auto& read_buffer, std::string& error) {
    import_triangles(bytes, format, read_buffer, corners, error);
  });
  return corners;
}

std::string bytes_of_mesh(const fs::path& path) {
  std::string bytes = read_bytes(path, size_limit);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (bytes.empty()) refuse(path, "the file is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    refuse(path, "this is a Git LFS pointer; fetch the mesh with `git lfs pull`");
  }
  return bytes;
}

}  // namespace

Rig read_rig(const fs::path& path, std::vector<std::string>& warnings) {
  const std::string extension = lowered(path.extension().string());
  if (extension != ".gltf" && extension != ".glb")
    refuse(path, "a character must be a .glb, .gltf or .bvh file");
  const std::string bytes = bytes_of_mesh(path);
  if (!check_gltf(bytes, path.string())) refuse(path, "a character must be of glTF 2");
  auto* const import_rig = reinterpret_cast<decltype(&wriggle_import_rig)>(
      module_function("assimp", "wriggle_import_rig", path));
  Rig rig;
  bool textured = false;
  import_by_assimp(extension.substr(1), path, [&](const auto& read_buffer, std::string& error) {
    import_rig(bytes, extension.substr(1), read_buffer, rig, textured, error);
  });
  if (rig.bones.empty()) refuse(path, "it has no skin that is bound to a skeleton");
  if (rig.bones.size() > 0xffff) refuse(path, "it has more than 65,535 bones");
  for (const Vec3& vertex : rig.skin.mesh.vertices) {
    if (!std::isfinite(norm(vertex))) refuse(path, "a vertex is not a finite number");
  }
  if (textured)
    warnings.push_back(path.string() +
                       ": its textures are not read, so its skin has plain colours");
  return rig;
}

Mesh read_mesh(const fs::path& path) {
  static const std::set<std::string> extensions{".stl", ".obj", ".dae", ".ply", ".gltf", ".glb"};
  const std::string extension = lowered(path.extension().string());
  if (!extensions.contains(extension)) {
    refuse(path, "a mesh must be an .stl, .obj, .dae, .ply, .gltf or .glb file");
  }
  std::string bytes = bytes_of_mesh(path);
  std::vector<Vec3> corners;
  if (extension == ".stl" && is_binary_stl(bytes)) {
    trim_binary_stl(bytes, path);
    corners = import_corners(bytes, "stl", path);
  } else if (extension == ".stl" || extension == ".obj") {
    const auto faces_of = extension == ".stl" ? faces_of_ascii_stl : faces_of_obj;
    const std::optional<std::string> faces = faces_of(decode_text(bytes), path.string());
    if (faces) corners = import_corners(*faces, "obj", path);
  } else {
    if (extension.starts_with(".gl")) check_gltf(bytes, path.string());
    corners = import_corners(bytes, extension.substr(1), path);
  }
  if (corners.empty()) refuse(path, "the mesh has no triangles");

  Mesh mesh;
  mesh.triangles.resize(corners.size() / 3);
  std::map<std::array<double, 3>, int> seen;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3& corner = corners[i];
    if (!std::isfinite(norm(corner))) refuse(path, "a vertex is not a finite number");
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
