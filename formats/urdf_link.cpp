#include "formats/urdf_link.h"

#include <LinearMath/btMatrix3x3.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "formats/bytes.h"
#include "formats/mesh.h"

namespace wriggle::urdf {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t most_shapes = 20'000;
constexpr std::size_t most_triangles = 20'000'000;

/// The places where a mesh's `filename` may point, likeliest first.
std::vector<fs::path> places(std::string name, const fs::path& urdf) {
  std::ranges::replace(name, '\\', '/');
  const auto strip = [&](std::string_view prefix) {
    const bool found = name.starts_with(prefix);
    if (found) name.erase(0, prefix.size());
    return found;
  };
  strip("file://");
  const bool in_package = strip("package://") || strip("model://");
  std::vector<fs::path> found{urdf.parent_path() / name};
  if (fs::path(name).is_absolute()) return found;

  // The package is a folder above the file, or beside one. A download often renames it, so the
  // nearest folders are also tried in its place.
  std::vector<fs::path> folders{fs::absolute(urdf).lexically_normal().parent_path()};
  while (folders.back().has_relative_path()) folders.push_back(folders.back().parent_path());
  if (in_package) {
    for (const fs::path& folder : folders) found.push_back(folder / name);
    const char* search_path = std::getenv("ROS_PACKAGE_PATH");
    std::istringstream roots(search_path == nullptr ? "" : search_path);
    for (std::string root; std::getline(roots, root, ':');) found.push_back(fs::path(root) / name);
    name.erase(0, name.find('/') + 1);
  }
  folders.resize(std::min<std::size_t>(folders.size(), 3));
  for (const fs::path& folder : folders) found.push_back(folder / name);
  return found;
}

}  // namespace

Vec3 read_vector(const XmlFile& file, const XmlFile::Element* element, const char* attribute,
                 const Vec3& otherwise) {
  if (element == nullptr || element->Attribute(attribute) == nullptr) return otherwise;
  const std::vector<double> values = file.numbers(*element, attribute, 3);
  const Vec3 vector{values[0], values[1], values[2]};
  if (norm(vector) > largest) file.fail(*element, fmt::format("{} is too large", attribute));
  return vector;
}

Pose read_origin(const XmlFile& file, const XmlFile::Element& parent) {
  const XmlFile::Element* origin = parent.FirstChildElement("origin");
  const Vec3 rpy = read_vector(file, origin, "rpy", {});
  return {read_vector(file, origin, "xyz", {}),
          rotation({0, 0, 1}, rpy.z) * rotation({0, 1, 0}, rpy.y) * rotation({1, 0, 0}, rpy.x)};
}

LinkReader::LinkReader(XmlFile& file, std::vector<std::string>& warnings)
    : file_(file), warnings_(warnings) {
  // A material may be defined at the top or within any visual, before or after its use.
  learn_materials(file.root());
  for (Element* link : XmlFile::children(file.root(), "link")) {
    for (Element* visual : XmlFile::children(*link, "visual")) learn_materials(*visual);
  }
}

void LinkReader::learn_materials(Element& parent) {
  for (Element* material : XmlFile::children(parent, "material")) {
    const char* name = material->Attribute("name");
    if (name == nullptr || material->FirstChildElement("color") == nullptr) continue;
    materials_.try_emplace(name, colour(*material));
  }
}

Colour LinkReader::colour(Element& material) const {
  if (const Element* color = material.FirstChildElement("color")) {
    const std::vector<double> rgba = file_.numbers(*color, "rgba", 4);
    const auto unit = [&](int i) { return static_cast<float>(std::clamp(rgba[i], 0.0, 1.0)); };
    return Colour{unit(0), unit(1), unit(2), unit(3)};
  }
  const char* name = material.Attribute("name");
  const auto known = materials_.find(name == nullptr ? "" : name);
  return known == materials_.end() ? Colour{} : known->second;
}

Link LinkReader::read(Element& element) {
  Link link{.name = file_.text(element, "name")};
  if (Element* given = element.FirstChildElement("inertial")) link.inertial = inertial(*given);
  if (const Element* contact = element.FirstChildElement("contact")) {
    if (const Element* friction = contact->FirstChildElement("lateral_friction")) {
      link.friction = file_.number(*friction, "value");
      if (*link.friction < 0) file_.fail(*friction, "friction cannot be negative");
    }
  }

  Colour first_colour;
  bool looks_whole = true;
  for (Element* visual : XmlFile::children(element, "visual")) {
    Element* material = visual->FirstChildElement("material");
    const Colour own = material == nullptr ? Colour{} : colour(*material);
    if (visual == element.FirstChildElement("visual")) first_colour = own;
    try {
      link.visual.push_back(part(*visual));
      link.visual.back().colour = own;
    } catch (const FormatError& error) {
      warnings_.push_back(fmt::format("{}; drawing its collision shapes", error.what()));
      looks_whole = false;
    }
    count(*visual, link.visual.empty() ? Shape{} : link.visual.back().shape);
  }
  if (!looks_whole) link.visual.clear();
  for (Element* collision : XmlFile::children(element, "collision")) {
    link.collision.push_back(part(*collision));
    link.collision.back().colour = first_colour;
    count(*collision, link.collision.back().shape);
  }
  return link;
}

void LinkReader::count(const Element& element, const Shape& shape) {
  if (shape.mesh) triangles_ += shape.mesh->triangles.size();
  if (++shapes_ > most_shapes || triangles_ > most_triangles)
    file_.fail(element, "a robot may have 20,000 shapes and 20 million triangles at most");
}

Inertial LinkReader::inertial(Element& element) const {
  const Element& mass = file_.child(element, "mass");
  Inertial result{file_.number(mass, "value"), read_origin(file_, element)};
  if (result.mass < 0) file_.fail(mass, fmt::format("the mass {} is negative", result.mass));
  if (result.mass > 1e12) file_.fail(mass, "the mass is too large");
  const Element* inertia = element.FirstChildElement("inertia");
  if (inertia == nullptr || result.mass == 0) return result;

  const auto entry = [&](const char* name) {
    const double value = file_.number(inertia, name, 0);
    if (std::abs(value) > 1e24) file_.fail(*inertia, fmt::format("{} is too large", name));
    return value;
  };
  btMatrix3x3 tensor(entry("ixx"), entry("ixy"), entry("ixz"),  //
                     entry("ixy"), entry("iyy"), entry("iyz"),  //
                     entry("ixz"), entry("iyz"), entry("izz"));
  btMatrix3x3 axes;
  tensor.diagonalize(axes, 1e-14, 100);
  btQuaternion turn;
  axes.getRotation(turn);
  Quat& orientation = result.link_from_centre.orientation;
  orientation = orientation * Quat{turn.x(), turn.y(), turn.z(), turn.w()};

  // No principal moment of a real body exceeds the sum of the others. Allow for rounded figures.
  const Vec3 moments{tensor[0][0], tensor[1][1], tensor[2][2]};
  const double sum = moments.x + moments.y + moments.z;
  const auto [least, most] = std::minmax({moments.x, moments.y, moments.z});
  if (least < -1e-9 * sum || most > 0.505 * sum) {
    file_.fail(*inertia, fmt::format("impossible inertia: of its principal moments {:.4g}, {:.4g} "
                                     "and {:.4g}, one {}",
                                     moments.x, moments.y, moments.z,
                                     least < 0 ? "is negative" : "exceeds the sum of the others"));
  }
  for (int axis = 0; axis < 3; ++axis) result.moments[axis] = std::max(moments[axis], 0.0);
  return result;
}

double LinkReader::positive(const Element& element, const char* attribute) const {
  const double value = file_.number(element, attribute);
  if (value <= 0 || value > largest) {
    file_.fail(element, fmt::format("{} must be above 0 and at most {:g}, not {}", attribute,
                                    largest, value));
  }
  return value;
}

Part LinkReader::part(Element& element) {
  Element& geometry = file_.child(element, "geometry");
  const Element* form = geometry.FirstChildElement();
  if (form == nullptr) file_.fail(geometry, "<geometry> is empty");
  const std::string_view kind = form->Name();
  Shape shape;
  if (kind == "box") {
    shape = {.kind = Shape::Kind::box, .size = read_vector(file_, form, "size", {})};
    if (std::min({shape.size.x, shape.size.y, shape.size.z}) <= 0) {
      file_.fail(*form, "a box needs a size of three numbers above 0");
    }
  } else if (kind == "sphere") {
    shape = {.kind = Shape::Kind::sphere, .radius = positive(*form, "radius")};
  } else if (kind == "cylinder" || kind == "capsule") {
    shape = {.kind = kind == "capsule" ? Shape::Kind::capsule : Shape::Kind::cylinder,
             .radius = positive(*form, "radius"),
             .length = positive(*form, "length")};
  } else if (kind == "mesh") {
    shape = {.kind = Shape::Kind::mesh, .mesh = mesh(*form)};
  } else {
    file_.fail(*form, fmt::format("<{}> is not a box, sphere, cylinder, capsule or mesh", kind));
  }
  return {shape, read_origin(file_, element)};
}

std::shared_ptr<const Mesh> LinkReader::mesh(const Element& element) {
  const std::string name = file_.text(element, "filename");
  const std::vector<fs::path> tried = places(name, file_.path());
  const auto found = std::ranges::find_if(tried, [](const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
  });
  if (found == tried.end()) file_.fail(element, fmt::format("cannot find the mesh '{}'", name));

  std::shared_ptr<const Mesh>& plain = meshes_[*found];
  try {
    if (!plain) plain = std::make_shared<Mesh>(read_mesh(*found));
  } catch (const std::runtime_error& error) {
    file_.fail(element, error.what());
  }
  if (element.Attribute("scale") == nullptr) return plain;

  // Bullet also takes one number for all three axes.
  const std::vector<double> given = file_.numbers(element, "scale", 0);
  const Vec3 scale = given.size() == 1 ? Vec3{given[0], given[0], given[0]}
                                       : read_vector(file_, &element, "scale", {});
  if (scale.x * scale.y * scale.z == 0) file_.fail(element, "a scale cannot be 0");
  if (std::abs(scale.x) > largest) file_.fail(element, "scale is too large");
  return std::make_shared<Mesh>(scaled(*plain, scale));
}

}  // namespace wriggle::urdf
