#include "formats/mjcf/geoms.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/bytes.h"

namespace wriggle::mjcf {
namespace {

enum class Form { plane, hfield, sphere, capsule, ellipsoid, cylinder, box, mesh };

/// Sizes a simple shape after a mesh, and moves it onto the mesh's principal axes. The shape has
/// about the mesh's inertia.
Vec3 fit_to_mesh(const Reader& reader, Assets& assets, const Attributes& element, Form form,
                 Pose& pose) {
  if (reader.compiler.flag("fitaabb", false)) element.fail("'fitaabb' is not supported");
  const auto [volume, inertia] = assets.bulk(element);
  std::array order{0, 1, 2};
  const Vec3& moments = inertia.moments;
  std::ranges::stable_sort(order, std::greater(), [&](int axis) { return moments[axis]; });
  Vec3 box;
  for (int i = 0; i < 3; ++i) {
    const double spread = moments.x + moments.y + moments.z - 2 * moments[order[i]];
    box[i] = std::sqrt(6 * std::max(spread, 0.0) / volume) / 2;
  }
  Vec3 x;
  Vec3 z;
  x[order[0]] = z[order[2]] = 1;
  const Vec3 own = inverse(aim_z(z)) * x;
  pose = pose * inertia.link_from_centre *
         Pose{{}, aim_z(z) * rotation({0, 0, 1}, std::atan2(own.y, own.x))};
  const double radius = (box.x + box.y) / 2;
  if (form == Form::sphere) box.x = (box.x + box.y + box.z) / 3;
  if (form == Form::cylinder) box = {radius, box.z, 0};
  if (form == Form::capsule) box = {radius, std::max(box.z - radius / 2, 1e-9), 0};
  return element.amount("fitscale", 1) * box;
}

Shape simple_shape(const Attributes& element, Form form, const Vec3& size) {
  const int needed = form == Form::sphere                              ? 1
                     : form == Form::capsule || form == Form::cylinder ? 2
                                                                       : 3;
  for (int i = 0; i < needed; ++i) {
    if (size[i] >= 1e-9 && size[i] <= 1e6) continue;
    element.fail(
        fmt::format("its 'size' needs {} positive length{}", needed, needed == 1 ? "" : "s"));
  }
  if (form == Form::box) return {.kind = Shape::Kind::box, .size = 2 * size};
  if (form == Form::sphere) return {.kind = Shape::Kind::sphere, .radius = size.x};
  if (form == Form::ellipsoid)
    return {.kind = Shape::Kind::mesh, .mesh = std::make_shared<Mesh>(ellipsoid_mesh(size))};
  return {.kind = form == Form::capsule ? Shape::Kind::capsule : Shape::Kind::cylinder,
          .radius = size.x,
          .length = 2 * size.y};
}

/// At a unit density, in its own frame.
Lump unit_lump(Assets& assets, const Attributes& element, Form form, const Shape& shape,
               const Vec3& size) {
  if (element.flag("shellinertia", false)) element.fail("'shellinertia' is not supported");
  if (form == Form::mesh) return assets.bulk(element);
  if (form != Form::ellipsoid) {
    return {volume_of(shape), inertia_of(std::array{Part{shape}}, volume_of(shape))};
  }
  const double volume = 4 * pi / 3 * size.x * size.y * size.z;
  const Vec3 s{size.x * size.x, size.y * size.y, size.z * size.z};
  return {volume, {{}, volume / 5 * Vec3{s.y + s.z, s.x + s.z, s.x + s.y}}};
}

void read_surface(Reader& reader, const Attributes& element, Geom& geom) {
  std::array<double, 3> friction{1, 0.005, 1e-4};
  element.read("friction", friction, 1);
  if (std::ranges::min(friction) < 0) element.fail("friction cannot be negative");
  geom.law = reader.contact_law(element);
  geom.law.friction = friction[0];
  geom.law.spinning = friction[1];
  geom.law.rolling = friction[2];
  geom.type_mask = element.whole("contype", 1);
  geom.affinity = element.whole("conaffinity", 1);
  geom.priority = element.whole("priority", 0);
  geom.mix = element.amount("solmix", 1);
}

}  // namespace

Pose placed(const Reader& reader, const Attributes& element, double& half_length) {
  std::array<double, 6> ends{};
  if (element.read("fromto", ends, 6) == 0) return reader.pose(element);
  const Vec3 from{ends[0], ends[1], ends[2]};
  const Vec3 to{ends[3], ends[4], ends[5]};
  half_length = norm(from - to) / 2;
  if (half_length < 1e-9 || norm(from) > 1e6)
    element.fail("the ends of 'fromto' are too near or too far");
  return {0.5 * (from + to), aim_z(normalized(from - to))};
}

Lump read_geom(Reader& reader, Assets& assets, const Attributes& element, int body,
               const Pose& body_from_frame, bool weighs, bool paired) {
  Model& model = reader.model;
  if (model.geoms.size() == 20'000) element.fail("a model may have 20,000 geoms at most");
  Geom& geom = model.geoms.emplace_back(Geom{reader.geoms.add(element, model.geoms.size()), body});
  read_surface(reader, element, geom);
  geom.collides = (paired || (geom.type_mask | geom.affinity) != 0) && reader.enabled("contact");
  geom.look.colour = assets.colour(element);
  const int group = element.whole("group", 0);
  geom.visible = group <= 2 && geom.look.colour.alpha > 0;

  const auto form = static_cast<Form>(element.choice(
      "type", {"plane", "hfield", "sphere", "capsule", "ellipsoid", "cylinder", "box", "mesh"}, 2));
  std::array<double, 3> given{};
  element.read("size", given, 1);
  Vec3 size{given[0], given[1], given[2]};
  double half_length = 0;
  Pose& pose = geom.look.body_from_part = body_from_frame * placed(reader, element, half_length);
  if (half_length > 0) {
    if (form < Form::capsule || form == Form::mesh)
      element.fail("this type of geom has no 'fromto'");
    size = form == Form::capsule || form == Form::cylinder ? Vec3{size.x, half_length, 0}
                                                           : Vec3{size.x, size.x, half_length};
  }

  std::array<double, 2> groups{0, 5};
  reader.compiler.read("inertiagrouprange", groups, 2);
  const double density = element.amount("density", 1000);
  weighs = weighs && form > Form::hfield && group >= groups[0] && group <= groups[1] &&
           element.amount("mass", density) > 0;

  Shape& shape = geom.look.shape;
  if (form <= Form::hfield) {
    if (model.bodies[body].weld > 0) element.fail("a plane or a height field cannot move");
    shape = {.kind = Shape::Kind::plane};
    if (form == Form::hfield)
      shape = {.kind = Shape::Kind::height_field, .field = assets.field(element)};
  } else if (form != Form::mesh) {
    if (element.has("mesh")) size = fit_to_mesh(reader, assets, element, form, pose);
    shape = simple_shape(element, form, size);
  } else if (geom.collides || weighs || geom.visible) {
    try {
      shape = {.kind = Shape::Kind::mesh, .mesh = assets.mesh(element)};
    } catch (const FormatError& error) {
      if (geom.collides || weighs) throw;
      model.warnings.push_back(fmt::format("{}; it is not drawn", error.what()));
      geom.visible = false;
    }
  }
  geom.solid = shape;
  if (form == Form::mesh && geom.collides) geom.solid.mesh = assets.hull(element);
  if (!weighs) return {};

  const auto [volume, inertia] = unit_lump(assets, element, form, shape, size);
  const double mass = element.amount("mass", density * volume);
  return {mass, {pose * inertia.link_from_centre, mass / volume * inertia.moments}};
}

}  // namespace wriggle::mjcf
