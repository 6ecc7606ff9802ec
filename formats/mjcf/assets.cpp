#include "formats/mjcf/assets.h"

#include <LinearMath/btConvexHullComputer.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "formats/bytes.h"
#include "formats/elevation.h"
#include "formats/mesh.h"
#include "formats/words.h"

namespace wriggle::mjcf {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_triangles = 20'000'000;
constexpr std::size_t most_cells = std::size_t{1} << 24U;

Mesh convex_hull(const std::vector<Vec3>& points) {
  btConvexHullComputer computer;
  computer.compute(&points[0].x, sizeof(Vec3), static_cast<int>(points.size()), 0, 0);
  Mesh hull;
  for (int i = 0; i < computer.vertices.size(); ++i)
    hull.vertices.push_back(points[computer.original_vertex_index[i]]);
  for (int i = 0; i < computer.faces.size(); ++i) {
    const btConvexHullComputer::Edge* first = &computer.edges[computer.faces[i]];
    const int apex = first->getSourceVertex();
    for (const auto* edge = first->getNextEdgeOfFace(); edge->getTargetVertex() != apex;
         edge = edge->getNextEdgeOfFace()) {
      hull.triangles.push_back({apex, edge->getSourceVertex(), edge->getTargetVertex()});
    }
  }
  return hull;
}

enum class Filling { convex, exact, legacy, shell };

/// Sums the tetrahedra between each triangle and a point within, or for a shell the triangles. The
/// legacy way counts those that face inward as solid too.
Lump bulk_of_triangles(const Mesh& mesh, Filling filling) {
  const auto sum_about = [&](const Vec3& apex, Filling how, Tensor& tensor) {
    const int corners = how == Filling::shell ? 3 : 4;
    double size = 0;
    Vec3 moment;
    for (const auto& [i, j, k] : mesh.triangles) {
      const Vec3 a = mesh.vertices[i] - apex;
      const Vec3 b = mesh.vertices[j] - apex;
      const Vec3 c = mesh.vertices[k] - apex;
      double own = how == Filling::shell ? norm(cross(b - a, c - a)) / 2 : dot(a, cross(b, c)) / 6;
      if (how == Filling::legacy) own = std::abs(own);
      size += own;
      moment += own / corners * (a + b + c);
      for (const Vec3& point : {a, b, c, a + b + c})
        tensor.add_point_mass(own / (corners * (corners + 1)), point);
    }
    return std::pair(size, size > 0 ? apex + moment / size : apex);
  };
  Tensor unused{};
  const Vec3 middle = sum_about(mesh.vertices[0], Filling::shell, unused).second;
  const Vec3 centre = sum_about(middle, filling, unused).second;
  Tensor tensor{};
  const double size = sum_about(centre, filling, tensor).first;
  return {size, principal(centre, tensor)};
}

/// Rows from the lowest y up.
std::vector<float> read_heights(const fs::path& path, int& rows, int& columns) {
  if (lowered(path.extension().string()) == ".png") {
    Elevation image = read_elevation(path);
    rows = image.rows;
    columns = image.columns;
    std::vector<float> heights;
    for (int row = rows - 1; row >= 0; --row) {
      const auto first = image.heights.begin() + std::ptrdiff_t{row} * columns;
      heights.insert(heights.end(), first, first + columns);
    }
    return heights;
  }
  // MuJoCo's own form: the two counts, then floats.
  const std::string bytes = read_bytes(path, 8 + 4 * most_cells);
  std::array<std::int32_t, 2> counts{};
  if (bytes.size() >= sizeof counts) std::memcpy(counts.data(), bytes.data(), sizeof counts);
  rows = counts[0];
  columns = counts[1];
  if (rows < 2 || columns < 2 || bytes.size() % 4 != 0 ||
      std::int64_t{rows} * columns != std::ssize(bytes) / 4 - 2)
    throw FormatError(path.string() + ": its size does not fit its numbers of rows and columns");
  std::vector<float> heights(bytes.size() / 4 - 2);
  std::memcpy(heights.data(), bytes.data() + sizeof counts, 4 * heights.size());
  return heights;
}

Colour colour_of(const Attributes& element, std::array<double, 4> rgba, const Vec3& tint) {
  element.read("rgba", rgba, 4);
  const auto unit = [](double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); };
  return {unit(rgba[0] * tint.x), unit(rgba[1] * tint.y), unit(rgba[2] * tint.z), unit(rgba[3])};
}

}  // namespace

Assets::Assets(Reader& reader) : reader_(reader) {
  const Document& document = reader.document;
  const auto stem = [](const Attributes& e) { return fs::path(e.text("file")).stem().string(); };
  for (const Node* node : document.items("asset", "mesh")) {
    mesh_names_.add(*node, meshes_.size(), stem(*node));
    meshes_.push_back({document.attributes(*node, "mesh")});
  }
  for (const Node* node : document.items("asset", "hfield")) {
    field_names_.add(*node, fields_.size(), stem(*node));
    fields_.emplace_back(*node, nullptr);
  }

  // A texture is drawn as one colour.
  std::map<std::string, Vec3> tints;
  for (const Node* node : document.items("asset", "texture")) {
    const Attributes texture(*node);
    const Vec3 first = texture.vector("rgb1", {0.8, 0.8, 0.8});
    const bool plain = texture.text("builtin", "flat") == "flat";
    tints[texture.text("name", stem(texture))] =
        plain ? first : 0.5 * (first + texture.vector("rgb2", {0.5, 0.5, 0.5}));
  }
  for (const Node* node : document.items("asset", "material")) {
    const Attributes material = document.attributes(*node, "material");
    const auto tint = tints.find(material.text("texture"));
    const bool textured = material.has("texture") && tint != tints.end();
    material_names_.add(material, materials_.size());
    materials_.push_back(
        colour_of(material, {1, 1, 1, 1}, textured ? tint->second : Vec3{1, 1, 1}));
  }
}

Colour Assets::colour(const Attributes& geom) const {
  const bool own = geom.text("material").empty() ||
                   (geom.has("rgba") && geom.list("rgba") != std::vector{0.5, 0.5, 0.5, 1.0});
  return own ? colour_of(geom, {0.5, 0.5, 0.5, 1}, {1, 1, 1})
             : materials_[material_names_.find(geom, "material")];
}

fs::path Assets::locate(const Attributes& element) const {
  const Attributes& compiler = reader_.compiler;
  std::string name = element.text("file");
  std::ranges::replace(name, '\\', '/');
  const fs::path file =
      compiler.flag("strippath", false) ? fs::path(name).filename() : fs::path(name);
  const fs::path usual =
      reader_.document.folder() / compiler.text("meshdir", compiler.text("assetdir")) / file;
  std::error_code ignored;
  for (const fs::path& path : {usual, element.source("file")->file->path().parent_path() / file}) {
    if (fs::is_regular_file(path, ignored)) return path;
  }
  element.fail(fmt::format("there is no file '{}'", usual.string()));
}

Mesh Assets::load(const Attributes& element) const {
  if (element.has("file")) {
    const fs::path path = locate(element);
    try {
      return read_mesh(path);
    } catch (const std::runtime_error& error) {
      element.fail(error.what());
    }
  }
  const std::vector<double> numbers = element.list("vertex");
  const std::vector<double> corners = element.list("face");
  if (numbers.size() < 12 || numbers.size() % 3 != 0 || corners.size() % 3 != 0)
    element.fail("a mesh needs a 'file', or a 'vertex' of four points or more");
  Mesh given;
  for (std::size_t i = 0; i < numbers.size(); i += 3)
    given.vertices.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (corners[i] < 0 || corners[i] >= static_cast<double>(given.vertices.size()))
      element.fail("a 'face' names a vertex that the mesh lacks");
    (i % 3 == 0 ? given.triangles.emplace_back() : given.triangles.back())[i % 3] =
        static_cast<int>(corners[i]);
  }
  return corners.empty() ? convex_hull(given.vertices) : given;
}

std::shared_ptr<const Mesh> Assets::mesh(const Attributes& geom) {
  MeshEntry& entry = meshes_[mesh_names_.find(geom, "mesh")];
  if (!entry.mesh) {
    Mesh made = load(entry.element);
    const Pose back =
        inverse(Pose{entry.element.vector("refpos"), entry.element.quaternion("refquat")});
    for (Vec3& vertex : made.vertices) vertex = back * vertex;
    made = scaled(std::move(made), entry.element.vector("scale", {1, 1, 1}));
    if (made.triangles.empty()) entry.element.fail("the mesh has no triangles");
    if (std::ranges::any_of(made.vertices, [](const Vec3& v) { return !(norm(v) < 1e6); }))
      entry.element.fail("the mesh is too large");
    entry.mesh = std::make_shared<Mesh>(std::move(made));
  }
  triangles_ += entry.mesh->triangles.size();
  if (triangles_ > most_triangles) geom.fail("a model may have 20 million triangles at most");
  return entry.mesh;
}

std::shared_ptr<const Mesh> Assets::hull(const Attributes& geom) {
  MeshEntry& entry = meshes_[mesh_names_.find(geom, "mesh")];
  if (entry.hull) return entry.hull;
  if (entry.element.whole("maxhullvert", -1) > 0)
    reader_.warn(*entry.element.source("maxhullvert"),
                 "'maxhullvert' is passed over: hulls are whole");
  Mesh made = convex_hull((entry.mesh ? entry.mesh : mesh(geom))->vertices);
  if (made.vertices.size() < 4 || made.triangles.size() < 4) entry.element.fail("the mesh is flat");
  return entry.hull = std::make_shared<Mesh>(std::move(made));
}

Lump Assets::bulk(const Attributes& geom) {
  MeshEntry& entry = meshes_[mesh_names_.find(geom, "mesh")];
  if (entry.bulk) return *entry.bulk;
  const auto filling = static_cast<Filling>(
      entry.element.choice("inertia", {"convex", "exact", "legacy", "shell"}, 2));
  entry.bulk = bulk_of_triangles(*(filling == Filling::convex ? hull(geom)
                                   : entry.mesh               ? entry.mesh
                                                              : mesh(geom)),
                                 filling);
  if (!(entry.bulk->mass > 1e-20))
    entry.element.fail(
        "the mesh encloses nothing; give it inertia=\"shell\", or its geom mass=\"0\"");
  return *entry.bulk;
}

std::shared_ptr<const HeightField> Assets::field(const Attributes& geom) {
  auto& [element, made] = fields_[field_names_.find(geom, "hfield")];
  if (made) return made;
  std::array<double, 4> size{};
  element.read("size", size, 4);
  if (std::ranges::min(size) < 1e-9 || std::ranges::max(size) > 1e6)
    element.fail("an <hfield> needs a 'size' of four positive lengths");
  HeightField f{.columns = element.whole("ncol", 0), .rows = element.whole("nrow", 0)};
  if (element.has("file")) {
    const fs::path path = locate(element);
    try {
      f.heights = read_heights(path, f.rows, f.columns);
    } catch (const std::runtime_error& error) {
      element.fail(error.what());
    }
  }
  const std::size_t count = static_cast<std::size_t>(f.rows) * f.columns;
  if (f.rows < 2 || f.columns < 2 || count > most_cells || cells_ + count > most_cells)
    element.fail("an <hfield> needs 2 by 2 heights or more, and a model may have 4096² at most");
  cells_ += count;
  if (!element.has("file")) {
    std::vector<double> given(count);
    element.read("elevation", given, count);
    for (std::size_t i = 0; i < count; ++i)
      f.heights.push_back(
          static_cast<float>(given[(f.rows - 1 - i / f.columns) * f.columns + i % f.columns]));
  }
  if (!std::ranges::all_of(f.heights, [](float height) { return std::abs(height) < 1e30F; }))
    element.fail("a height is missing or too large");
  const auto [low, high] = std::ranges::minmax(f.heights);
  for (float& height : f.heights)
    height = high > low ? static_cast<float>(size[2] * (height - low) / (high - low)) : 0;
  f.highest = std::ranges::max(f.heights);
  f.cell_x = 2 * size[0] / (f.columns - 1);
  f.cell_y = 2 * size[1] / (f.rows - 1);
  return made = std::make_shared<HeightField>(std::move(f));
}

// A divided octahedron, blown up. Its faces lie within 0.5% of the true surface.
Mesh ellipsoid_mesh(const Vec3& radii) {
  constexpr int divisions = 10;
  Mesh points;
  for (int i = -divisions; i <= divisions; ++i) {
    for (int j = std::abs(i) - divisions; j <= divisions - std::abs(i); ++j) {
      const int k = divisions - std::abs(i) - std::abs(j);
      const auto along = [](int n) { return std::sin(pi / 2 * n / divisions); };
      points.vertices.push_back(normalized(Vec3{along(i), along(j), along(k)}));
      if (k > 0) points.vertices.push_back(normalized(Vec3{along(i), along(j), along(-k)}));
    }
  }
  static const Mesh ball = convex_hull(points.vertices);
  return scaled(ball, radii);
}

}  // namespace wriggle::mjcf
