#include "models/muscle/muscle.h"

#include <wriggle/bullet.h>
#include <wriggle/soft.h>

#include <algorithm>
#include <utility>

namespace wriggle::muscle {

void Settings::declare(Parameters& p) {
  p.group("muscle", "The kind of muscle, and its make.", [&] {
    p.choice("type", type, {"distance", "spring", "cloth", "stock_cloth"},
             "A hard length that pushes and pulls; the same with a spring; or a pressurised sack "
             "that only pulls. `stock_cloth` is Bullet's own, with its ghost forces.");
    p.add("speed", speed, "How fast its activation, from 0 to 1, can change.",
          {.unit = "1/s", .limits = {1e-3, 1e6}, .usual = {1, 20}});
    p.add("contraction", contraction, "`distance`, `spring`: the part by which the length changes.",
          {.limits = {0, 0.9}, .usual = {0.02, 0.3}});
    p.add("max_force", max_force, "`distance`: it gives way beyond this.",
          {.unit = "N", .limits = {0, 1e12}, .usual = {100, 2000}});
    p.add("stiffness", stiffness, "`spring`: force for stretch.",
          {.unit = "N/m", .limits = {1e-6, 1e12}, .usual = {1e4, 2e5}});
    p.add("damping", damping, "`spring`, `cloth`: force for speed.",
          {.unit = "N·s/m", .limits = {0, 1e9}, .usual = {0, 500}});
    p.add("rings", rings, "`cloth`: nodes from end to end, the two ends among them.",
          {.limits = {3, 64}});
    p.add("around", around, "`cloth`: nodes round each ring.", {.limits = {4, 256}});
    p.add("radius", radius, "`cloth`: R of the profile R · sin x, before it is inflated.",
          {.unit = "m", .limits = {1e-4, 100}, .usual = {0.01, 0.04}});
    p.add("profile", profile,
          "`cloth`: in place of sin x, its rings' radii from the first to the last, as parts of R.",
          {.limits = {0.02, 10}, .usual = {0.3, 1.3}});
    p.file("file", file,
           "`cloth`: in place of a profile, a mesh round its own z axis. It is stretched from end "
           "to end, and to the radius R.");
    p.add("mass", mass, "`cloth`: of the skin and what it holds.",
          {.unit = "kg", .limits = {1e-6, 1e6}, .usual = {0.02, 0.3}});
    p.add("reference_pressure", reference_pressure, "`cloth`: above the surroundings'.",
          {.unit = "Pa", .limits = {0, 1e9}, .usual = {2000, 20000}});
    p.add("pressure", pressure, "`cloth`: from slack to fully active, in reference pressures.",
          {.limits = {0, 1000}});
    p.add("along", along, "`cloth`: the stiffness of all its fibres from end to end.",
          {.unit = "N/m", .limits = {1e-3, 1e12}, .usual = {2e4, 4e5}});
    p.add("hoop", hoop,
          "`cloth`: the tension for each metre of length that doubles its widest girth.",
          {.unit = "N/m", .limits = {1e-3, 1e12}, .usual = {500, 5000}});
    p.add("cloth_damping", cloth_damping, "`cloth`: slows its nodes against its ends.",
          {.unit = "1/s", .limits = {0, 1e4}, .usual = {50, 1000}});
    p.add("collide", collide, "`cloth`: whether it presses on limbs and other bodies.");
    p.add("friction", friction, "`cloth`: where it presses.", {.limits = {0, 10}, .usual = {0, 1}});
    p.add("iterations", iterations, "`stock_cloth`: of Bullet's solver.", {.limits = {1, 10000}});
  });
}

bool Attachment::yields() const { return link->info().moves && bullet_body(*link) != nullptr; }

std::unique_ptr<Muscle> Muscle::make(World& world, const Settings& settings, const Attachment& from,
                                     const Attachment& to, const Command& command) {
  switch (settings.type) {
    case Settings::Type::cloth:
      if (stands_for_lanes(world) && !settings.collide && settings.file.empty())
        return make_reduced_cloth(world, settings, from, to, command);
      return make_cloth(world, settings, from, to, command);
    case Settings::Type::stock_cloth:
      return make_stock_cloth(world, settings, from, to, command);
    default:
      return make_rod(world, settings, from, to, command);
  }
}

SoftMuscle::SoftMuscle(World& world, const Settings& settings, const Attachment& from,
                       const Attachment& to, const Command& command)
    : Muscle(settings, from, to, command), world_(world), activation_(command.value()) {}

void SoftMuscle::act(double period) {
  rate_ = std::clamp((command_.value() - activation_) / period, -settings_.speed, settings_.speed);
}

void SoftMuscle::step(double dt) {
  activation_ += rate_ * dt;
  pull(dt);
}

void SoftMuscle::push(const Attachment& end, const Vec3& impulse, double dt) {
  if (end.yields()) {
    end.link->apply_force(impulse / dt, end.place());
    return;
  }
  *ledger_.impulse -= impulse;
  ledger_.supplied += std::max(0.0, -dot(impulse, end.velocity()));
}

void SoftMuscle::state(State& state, const std::string& name) {
  state.add(name + "activation", activation_);
  state.add(name + "tension", tension_);
  state.add(name + "work", work_);
}

double SoftMuscle::sought_pressure() const {
  return std::lerp(settings_.pressure.min, settings_.pressure.max, activation_) *
         settings_.reference_pressure;
}

double SoftMuscle::fill(double dt) {
  const double sought = sought_pressure();
  return std::exchange(pressure_, sought + (pressure_ - sought) * std::exp(-dt / filling_time));
}

void SoftMuscle::add(const Ledger& own, Ledger& to) const {
  to.impulse = to.impulse.value_or(Vec3{}) + *own.impulse;
  to.supplied += own.supplied;
  to.thickness = 2 * settings_.radius;
  to.penetration = std::max(to.penetration, own.penetration);
  to.gap = std::max(to.gap, own.gap);
}

Colour Muscle::colour_at(double activation) {
  const auto share = static_cast<float>(activation);
  return {std::lerp(0.93F, 0.72F, share), std::lerp(0.72F, 0.08F, share),
          std::lerp(0.68F, 0.12F, share)};
}

Drawing::Skin closed_skin(std::vector<Vec3> vertices, int around, const Colour& colour) {
  const int last = static_cast<int>(vertices.size()) - 1;
  Drawing::Skin skin{{std::move(vertices)}, std::vector(last + 1, colour)};
  for (int i = 1; i < last; ++i) {
    const int next = i - (i - 1) % around + i % around;
    if (i <= around) skin.mesh.triangles.push_back({0, next, i});
    if (i + around >= last) {
      skin.mesh.triangles.push_back({i, next, last});
    } else {
      skin.mesh.triangles.push_back({i, next, next + around});
      skin.mesh.triangles.push_back({i, next + around, i + around});
    }
  }
  return skin;
}

}  // namespace wriggle::muscle
