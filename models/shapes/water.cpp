#include "models/shapes/water.h"

namespace wriggle {

void Water::declare(Parameters& p) {
  p.add("density", settings_.density, "Of the fluid.",
        {.unit = "kg/m³", .limits = {0, 1e5}, .usual = {1, 2000}, .live = true});
  p.add("viscosity", settings_.viscosity, "Adds Stokes's drag, as on a sphere of the same volume.",
        {.unit = "Pa·s", .limits = {0, 1e6}, .usual = {0, 2}, .live = true});
  p.add("flow", settings_.flow, "The current.", {.unit = "m/s", .usual = {-2, 2}, .live = true});
}

void Water::build(Site& site) {
  origin_ = site.placement().world_from_model.position;
  settings_.level = origin_.z;
  fluid_ = &site.world().add_fluid(settings_);
}

void Water::draw(Drawing& drawing) const {
  constexpr double reach = 200;
  Drawing::Skin& surface = drawing.skins.emplace_back();
  for (const Vec3& corner : {Vec3{-1, -1, 0}, Vec3{1, -1, 0}, Vec3{1, 1, 0}, Vec3{-1, 1, 0}}) {
    surface.mesh.vertices.push_back(origin_ + reach * corner);
    surface.colours.push_back({0.25F, 0.55F, 0.8F, 0.35F});
  }
  surface.mesh.triangles = {{0, 1, 2}, {0, 2, 3}};
}

}  // namespace wriggle
