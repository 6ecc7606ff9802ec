#include "models/soft/shell.h"

#include <fmt/format.h>

#include <algorithm>

namespace wriggle::soft {
namespace {

/// Sub-steps a second, beyond which a run would seem to hang.
constexpr double most_sub_steps = 1e6;

constexpr Quantity modulus{.unit = "Pa", .limits = {1, 1e12}, .usual = {1e5, 2e6}};
constexpr Quantity wall{.unit = "m", .limits = {1e-6, 10}, .usual = {5e-4, 5e-3}};

}  // namespace

void Shell::Region::declare(Parameters& p) {
  p.add("position", position, "The centre of a box, in the model's frame.", {.unit = "m"});
  p.add("size", size, "Its full extents.", {.unit = "m", .limits = {0, 1e9}});
}

double Shell::Region::distance_to(const Vec3& point) const {
  Vec3 beyond;
  for (int k = 0; k < 3; ++k)
    beyond[k] = std::max(0.0, std::abs(point[k] - position[k]) - size[k] / 2 - 1e-7);
  return norm(beyond);
}

void Shell::Pin::declare(Parameters& p) {
  Region::declare(p);
  p.reference("body", body, "The rigid body that holds them. By default it is the world.");
}

void Shell::Patch::declare(Parameters& p) {
  Region::declare(p);
  p.add("youngs_modulus", youngs_modulus, "By default, that of the rest.", modulus);
  p.add("thickness", thickness, "By default, that of the rest.", wall);
}

void Shell::declare(Parameters& p) {
  p.add("youngs_modulus", material_.youngs_modulus, "Of the skin.", modulus);
  p.add("poisson_ratio", material_.poisson_ratio, "How much it narrows as it stretches.",
        {.limits = {0, 0.5}});
  p.add("thickness", material_.thickness, "Of the skin.", wall);
  p.add("density", density_, "Of the skin.",
        {.unit = "kg/m³", .limits = {1e-3, 1e6}, .usual = {100, 2000}});
  p.add("cell", cell_, "About how long its triangles' edges are.",
        {.unit = "m", .limits = {1e-6, 1e3}});
  p.add("damping", plan_.damping, "Slows all motion but that of the whole.",
        {.unit = "1/s", .limits = {0, 1e4}, .usual = {0, 30}});
  p.add("air", plan_.air, "The density of the still air that drags it.",
        {.unit = "kg/m³", .limits = {0, 1e5}, .usual = {0, 2}});
  p.add("friction", plan_.friction, "Coulomb's coefficient; a contact has the smaller of its two.",
        {.limits = {0, 10}, .usual = {0, 1.5}});
  p.add("self_contact", plan_.self_contact, "Whether it can touch itself.");
  p.list("pins", pins_, "Each holds the nodes within a box, or else the one nearest to it.");
  p.list("patches", patches_, "Each gives the triangles within a box another material.");
  p.group("winding", "Fibres in the skin that run round an axis, and keep it from swelling.", [&] {
    p.add("axis", winding_axis_, "In the model's frame.");
    p.add("stiffness", winding_stiffness_,
          "Their tension at a strain of 1, for each metre of the axis.",
          {.unit = "N/m", .limits = {0, 1e12}, .usual = {0, 2e4}});
  });
  paint_.declare(p);
}

void Shell::check_count(double nodes, const char* key) {
  if (nodes <= most_nodes) return;
  throw InvalidParameter(
      key, fmt::format("this makes about {:.0f} nodes, and the limit is {}", nodes, most_nodes));
}

std::vector<Material> Shell::materials_of(const Mesh& mesh) const {
  if (winding_axis_ == Vec3{}) throw InvalidParameter("winding.axis", "expected a direction");
  std::vector<Material> materials(mesh.triangles.size(), material_);
  std::vector<bool> used(patches_.size());
  for (std::size_t t = 0; Material & material : materials) {
    const std::array<int, 3>& corners = mesh.triangles[t++];
    const Vec3 round =
        cross(normalized(area_of(mesh.vertices, corners)), normalized(winding_axis_));
    if (norm(round) > 0.1) material.fibre = winding_stiffness_ * normalized(round);
    const Vec3 centre =
        (mesh.vertices[corners[0]] + mesh.vertices[corners[1]] + mesh.vertices[corners[2]]) / 3;
    for (std::size_t i = 0; i < patches_.size(); ++i) {
      if (patches_[i].distance_to(centre) > 0) continue;
      material.youngs_modulus = given_or(patches_[i].youngs_modulus, material.youngs_modulus);
      material.thickness = given_or(patches_[i].thickness, material.thickness);
      used[i] = true;
    }
  }
  if (const auto idle = std::ranges::find(used, false); idle != used.end()) {
    throw InvalidParameter(fmt::format("patches.{}", idle - used.begin()),
                           "no triangle has its centre in this box");
  }
  return materials;
}

void Shell::add_pins(World& world, const Mesh& mesh) {
  for (std::size_t i = 0; const Pin& pin : pins_) {
    const std::string path = fmt::format("pins.{}", i++);
    const auto link = std::ranges::find(world.links(), world.find(pin.body));
    if (!pin.body.empty() && link == world.links().end())
      throw InvalidParameter(path + ".body", "'" + pin.body + "' has no rigid body");
    const auto distance = [&](const Vec3& point) { return pin.distance_to(point); };
    const double nearest = distance(std::ranges::min(mesh.vertices, {}, distance));
    if (nearest > 2 * cell_) {
      throw InvalidParameter(
          path, fmt::format(
                    "the nearest node is {:.3g} m from this box, which is in the model's own frame",
                    nearest));
    }
    for (int node = 0; node < std::ssize(mesh.vertices); ++node) {
      if (distance(mesh.vertices[node]) > nearest) continue;
      std::erase_if(plan_.pins, [&](const SoftPlan::Pin& other) { return other.node == node; });
      plan_.pins.push_back({node, pin.body.empty() ? nullptr : *link});
    }
  }
}

void Shell::build(Site& site) {
  const Mesh mesh = surface(site);
  const std::vector<Material> materials = materials_of(mesh);
  plan_.masses.resize(mesh.vertices.size());
  colours_.assign(mesh.vertices.size(), paint_.colour());
  const Colour darker = Paint{0.55 * paint_.rgb}.colour();
  for (std::size_t t = 0; const Material& material : materials) {
    const std::array<int, 3>& corners = mesh.triangles[t++];
    const bool patched = material.youngs_modulus != material_.youngs_modulus ||
                         material.thickness != material_.thickness;
    for (const int corner : corners) {
      plan_.masses[corner] +=
          density_ * material.thickness * norm(area_of(mesh.vertices, corners)) / 3;
      if (patched) colours_[corner] = darker;
    }
  }
  add_pins(site.world(), mesh);

  // Fibres are directions in the model's frame, and nothing else of the law has one.
  membrane_.emplace(mesh, materials, plan_.masses);
  const double needed = 1 / membrane_->stable_step(mesh.vertices);
  if (!(needed < most_sub_steps)) {
    throw InvalidParameter(
        "youngs_modulus",
        fmt::format("triangles so stiff and small would need {:.2g} sub-steps a second, and the "
                    "limit is {:.2g}; lower this, or raise 'cell'",
                    needed, most_sub_steps));
  }
  plan_.mesh = mesh;
  for (Vec3& vertex : plan_.mesh.vertices) vertex = site.placement().world_from_model * vertex;
  plan_.velocity = site.placement().velocity;
  plan_.thickness = material_.thickness;
  body_ = &add_soft_body(site.world(), plan_, *membrane_);

  site.sensor({"touch", "N", "What presses on it."}, [this] { return body_->touch(); });
  site.metric({"area", "m²", "Of its skin."}, [this] {
    double sum = 0;
    for (const auto& triangle : plan_.mesh.triangles)
      sum += norm(area_of(body_->places(), triangle));
    return sum;
  });
}

void Shell::account(Totals& totals) const {
  body_->account(totals);
  totals.energy += membrane_->energy(body_->places());
}

void Shell::draw(Drawing& drawing) const {
  const std::span<const Vec3> places = body_->places();
  drawing.skins.push_back({{{places.begin(), places.end()}, plan_.mesh.triangles}, colours_});
}

}  // namespace wriggle::soft
