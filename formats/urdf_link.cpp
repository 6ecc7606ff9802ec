#include "formats/urdf_link.h"

#include <LinearMath/btMatrix3x3.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/bytes.h"
#include "formats/convex_pieces.h"
#include "formats/mesh.h"
#include "formats/plain_text.h"

namespace wriggle::urdf {
namespace {

constexpr std::size_t most_shapes = 20'000;
constexpr std::size_t most_triangles = 20'000'000;

/// A body's second moments of mass, s_i = ∫x_i² dm = (I_j + I_k − I_i) / 2, cannot be negative.
/// Setting those that are to 0 gives the nearest body that can exist.
Vec3 possible_moments(const Vec3& moments) {
  const double half = (moments.x + moments.y + moments.z) / 2;
  Vec3 s;
  for (int axis = 0; axis < 3; ++axis) s[axis] = std::max(half - moments[axis], 0.0);
  return {s.y + s.z, s.x + s.z, s.x + s.y};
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
  if (origin != nullptr && origin->Attribute("quat_xyzw") != nullptr) {
    const std::vector<double> q = file.numbers(*origin, "quat_xyzw", 4);
    const double size = std::hypot(std::hypot(q[0], q[1]), std::hypot(q[2], q[3]));
    if (!std::isnormal(size)) file.fail(*origin, "quat_xyzw is no rotation");
    return {read_vector(file, origin, "xyz", {}),
            {q[0] / size, q[1] / size, q[2] / size, q[3] / size}};
  }
  const Vec3 rpy = read_vector(file, origin, "rpy", {});
  return {read_vector(file, origin, "xyz", {}),
          rotation({0, 0, 1}, rpy.z) * rotation({0, 1, 0}, rpy.y) * rotation({1, 0, 0}, rpy.x)};
}

LinkReader::LinkReader(XmlFile& file, std::vector<std::string>& warnings)
    : file_(file), warnings_(warnings), finder_(file.path()) {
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

  Colour first_colour;
  bool looks_whole = true;
  for (Element* visual : XmlFile::children(element, "visual")) {
    Element* material = visual->FirstChildElement("material");
    const Colour own = material == nullptr ? Colour{} : colour(*material);
    if (visual == element.FirstChildElement("visual")) first_colour = own;
    try {
      if (std::optional<Part> look = part(*visual)) {
        look->colour = own;
        link.visual.push_back(*look);
      }
    } catch (const FormatError& error) {
      warnings_.push_back(fmt::format("{}; drawing its collision shapes", error.what()));
      looks_whole = false;
    }
    count(*visual, link.visual.empty() ? Shape{} : link.visual.back().shape);
  }
  if (!looks_whole) link.visual.clear();
  for (Element* collision : XmlFile::children(element, "collision")) {
    std::optional<Part> solid = part(*collision);
    count(*collision, solid ? solid->shape : Shape{});
    if (!solid) continue;
    solid->colour = first_colour;
    // As in Bullet, a concave mesh collides as its hull unless it is marked.
    const bool concave = collision->Attribute("concave", "yes") != nullptr ||
                         element.Attribute("concave", "yes") != nullptr;
    const std::vector<Part> pieces = solid->shape.mesh ? as_it_looks(*solid) : std::vector{*solid};
    if (pieces[0].shape.hollow && !concave) {
      link.collision.push_back(*solid);
    } else {
      link.collision.insert(link.collision.end(), pieces.begin(), pieces.end());
    }
  }
  return link;
}

void LinkReader::count(const Element& element, const Shape& shape) {
  if (shape.mesh) triangles_ += shape.mesh->triangles.size();
  if (++shapes_ > most_shapes || triangles_ > most_triangles)
    file_.fail(element, "a robot may have 20,000 shapes and 20 million triangles at most");
}

Inertial LinkReader::inertial(Element& element) {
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
    const Vec3& used = result.moments = possible_moments(moments);
    warn(*inertia,
         fmt::format("impossible inertia: of its principal moments {:.4g}, {:.4g} "
                     "and {:.4g}, one {}; using {:.4g}, {:.4g} and {:.4g}",
                     moments.x, moments.y, moments.z,
                     least < -1e-9 * sum ? "is negative" : "exceeds the sum of the others", used.x,
                     used.y, used.z));
    return result;
  }
  for (int axis = 0; axis < 3; ++axis) result.moments[axis] = std::max(moments[axis], 0.0);
  return result;
}

void LinkReader::warn(const Element& element, std::string_view cause) {
  warnings_.push_back(file_.message(element, cause));
}

double LinkReader::length(const Element& element, const char* attribute) const {
  const double value = file_.number(element, attribute);
  if (value < 0 || value > largest) {
    file_.fail(element,
               fmt::format("{} must be from 0 to {:g}, not {}", attribute, largest, value));
  }
  return value;
}

std::optional<Part> LinkReader::part(Element& element) {
  Element& geometry = file_.child(element, "geometry");
  const Element* form = geometry.FirstChildElement();
  if (form == nullptr) file_.fail(geometry, "<geometry> is empty");
  const std::string_view kind = form->Name();
  Shape shape;
  double thinnest = 0;
  if (kind == "box") {
    shape = {.kind = Shape::Kind::box, .size = read_vector(file_, form, "size", {-1, -1, -1})};
    thinnest = std::min({shape.size.x, shape.size.y, shape.size.z});
    if (thinnest < 0) file_.fail(*form, "a box needs a size of three numbers, none negative");
  } else if (kind == "sphere") {
    shape = {.kind = Shape::Kind::sphere, .radius = length(*form, "radius")};
    thinnest = shape.radius;
  } else if (kind == "cylinder" || kind == "capsule") {
    shape = {.kind = kind == "capsule" ? Shape::Kind::capsule : Shape::Kind::cylinder,
             .radius = length(*form, "radius"),
             .length = length(*form, "length")};
    if (kind == "capsule" && shape.length == 0) shape.kind = Shape::Kind::sphere;
    thinnest = kind == "capsule" ? shape.radius : std::min(shape.radius, shape.length);
  } else if (kind == "mesh") {
    const Vec3 stretch = scale(*form);
    thinnest = std::abs(stretch.x * stretch.y * stretch.z);
    if (thinnest > 0) shape = {.kind = Shape::Kind::mesh, .mesh = mesh(*form, stretch)};
  } else if (kind == "plane") {
    warn(*form, "Bullet's <plane> is passed over; give the scene a model of type `plane`");
    return {};
  } else {
    file_.fail(*form, fmt::format("<{}> is not a box, sphere, cylinder, capsule or mesh", kind));
  }
  if (thinnest > 0) return Part{shape, read_origin(file_, element)};
  warn(*form, fmt::format("a {} <{}> of size 0 is passed over", element.Name(), kind));
  return {};
}

// Bullet also takes one number for all three axes, and the first three of four.
Vec3 LinkReader::scale(const Element& mesh) {
  if (mesh.Attribute("scale") == nullptr) return {1, 1, 1};
  std::vector<double> given = file_.numbers(mesh, "scale", 0);
  if (given.size() == 4) {
    warn(mesh, "the fourth number of the scale is passed over");
  } else {
    given = given.size() == 1 ? std::vector(3, given[0]) : file_.numbers(mesh, "scale", 3);
  }
  const Vec3 scale{given[0], given[1], given[2]};
  if (std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)}) > largest)
    file_.fail(mesh, "scale is too large");
  return scale;
}

std::filesystem::path LinkReader::locate(const Element& mesh) {
  const std::string name = file_.text(mesh, "filename");
  const MeshFinder::Search search = finder_.find(name);
  if (search.found.empty()) {
    // A robot that lacks its looks would repeat the list for each link.
    const bool visual = std::string_view(mesh.Parent()->Parent()->Value()) == "visual";
    const bool brief = visual && std::exchange(listed_paths_, true);
    file_.fail(mesh, fmt::format("cannot find the mesh '{}'{}", name,
                                 brief ? ""
                                       : "; tried " + listing(search.tried, "and", 24) +
                                             ", and its tails in the nearest folders"));
  }
  if (search.guessed && guessed_folders_.insert(search.found.parent_path()).second) {
    warn(mesh, fmt::format("there is no mesh '{}'; taking '{}', which ends alike, and so for "
                           "others in that folder",
                           name, search.found.string()));
  }
  return search.found;
}

std::shared_ptr<const Mesh> LinkReader::mesh(const Element& element, const Vec3& scale) {
  const std::filesystem::path path = locate(element);
  std::shared_ptr<const Mesh>& plain = meshes_[path];
  try {
    if (!plain) plain = std::make_shared<Mesh>(read_mesh(path));
  } catch (const std::runtime_error& error) {
    file_.fail(element, error.what());
  }
  return scale == Vec3{1, 1, 1} ? plain : std::make_shared<Mesh>(scaled(*plain, scale));
}

}  // namespace wriggle::urdf
