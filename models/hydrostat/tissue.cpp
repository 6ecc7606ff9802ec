#include "models/hydrostat/tissue.h"

#include <algorithm>

#include "physics/soft/system.h"

namespace wriggle::hydrostat {
namespace {

/// s. Contacts are sought at least this often, however long the world's step.
constexpr double longest_frame = 1 / 200.0;

/// A contact's angular frequency times the longest stable sub-step.
constexpr double contact_share = 0.35;

/// The first bead that is far enough along the body from `bead` to touch it only by curling round.
int partner_of(const Settings& s, int bead) {
  const auto ring = [&](int index) { return (index + 1.0) / s.beads; };
  int other = bead + 1;
  while (other < s.segments * s.beads && (ring(other) - ring(bead)) * s.segment_length() <=
                                             2.7 * (s.radius(ring(bead)) + s.radius(ring(other)))) {
    ++other;
  }
  return other;
}

/// The area in 2D and the volume in 3D that a cell's nodes enclose at rest.
double enclosed(const Settings& s, int cell) {
  if (s.dimensions == 3) return 2 / pi * s.volume(cell);
  return (s.radius(cell) + s.radius(cell + 1)) * s.segment_length();
}

}  // namespace

template <class T>
Tissue<T>::Tissue(const Settings& settings)
    : Base{{.cells = settings.segments,
            .beads = settings.beads,
            .beam = settings.is_beam(),
            .anchored = settings.anchored(),
            .self_contact = settings.self_contact,
            .pitch =
                bodies > 1 ? at(settings.segments + 1) : (at(settings.segments) + 16) / 8 * 8}},
      lattice(settings.lattice()),
      numbers(lattice.rows * pitch * sizeof(T) / sizeof(Line), Line{}),
      chain(cells * beads) {}

template <class T>
void Tissue<T>::set_vector(int first, int ring, int node, int body, const Vec3& value) {
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    row(first + node * lattice.dimensions + axis)[at(ring, body)] = static_cast<T>(value[axis]);
  }
}

template <class T>
void Tissue<T>::fill(int body, const Settings& s, const Vec3& gravity, double dt, int refinement) {
  const Lattice& l = lattice;
  const auto set = [&](int index, int ring, double value) {
    row(index)[at(ring, body)] = static_cast<T>(value);
  };
  frames = static_cast<int>(std::ceil(dt * refinement / longest_frame));
  frame = dt / frames;
  const double stable = s.stable_step();
  const auto needed = static_cast<int>(std::ceil(frame * refinement / stable));
  sub_steps = std::max(sub_steps, needed);

  for (int ring = -1; ring <= cells; ++ring) {
    set(l.drag, ring, s.drag);
    set(l.relaxation, ring, s.relaxation());
    set(l.contraction, ring, s.contraction);
    set(l.muscle_speed, ring, s.muscle_speed);
    set(l.friction, ring, s.friction);
    set(l.sub_steps, ring, needed);
    set(l.contact_rate, ring, contact_share / stable);
  }
  double mass = 0;
  for (int ring = 0; ring <= cells; ++ring) mass += s.node_mass(ring);
  for (int ring = 0; ring <= cells; ++ring) {
    for (int node = 0; node < l.ring; ++node) {
      set_vector(l.position, ring, node, body, s.place(ring, node));
    }
    set(l.inverse_mass, ring, ring == 0 && anchored ? 0 : 1 / s.node_mass(ring));
    set(l.mass_share, ring, s.node_mass(ring) / mass);
    set(l.radius, ring, s.radius(ring));
    set(l.inverse_density, ring, ring == 0 && anchored ? 0 : 1 / s.density);
    // A cylinder's drag coefficient is about 1.
    set(l.crossflow, ring, s.water / (s.density * pi * s.radius(ring)));
  }
  for (int cell = 0; cell < cells; ++cell) {
    for (int i = 0; i < l.spring_count; ++i) {
      set(l.natural + i, cell, s.natural_length(cell, l.springs[i]));
      set(l.stiffness + i, cell, s.stiffness_of(cell, l.springs[i]));
    }
    set(l.roundness, cell, s.radius(cell + 0.75) / s.segment_length());
    set(l.twist_scale, cell, 1 / (6 * std::pow(8 * s.radius(cell) * s.radius(cell + 1), 2)));
    set(l.inverse_volume, cell, 1 / enclosed(s, cell));
    set(l.bulk, cell, s.bulk_modulus() * s.volume(cell));
    for (int k = 0; k < beads; ++k) set(l.partner + k, cell, partner_of(s, cell * beads + k));
  }
  for (int i = 0; i < l.spring_count && !anchored; ++i) {
    if (l.springs[i].fibre != Fibre::transverse) continue;
    set(l.natural + i, -1, s.natural_length(-1, l.springs[i]));
    set(l.stiffness + i, -1, s.stiffness_of(0, l.springs[i]) / 2);
  }
  for (int ring = anchored ? 1 : 0; ring <= cells; ++ring) {
    const Vec3 load = ring == cells ? s.tip_force / (l.ring * s.node_mass(ring)) : Vec3{};
    set_vector(l.gravity, ring, 0, body, (1 - s.water / s.density) * gravity + load);
  }
  suckers[body] = static_cast<T>(s.suckers / beads);
}

template <class T>
std::vector<double> Tissue<T>::save(int body) const {
  const int rows = lattice.grip + 2 * beads * lattice.dimensions;
  std::vector<double> saved;
  saved.reserve(rows * (cells + 1));
  for (int index = 0; index < rows; ++index) {
    for (int ring = 0; ring <= cells; ++ring) saved.push_back(row(index)[at(ring, body)]);
  }
  return saved;
}

template <class T>
void Tissue<T>::restore(const std::vector<double>& saved, int body, int count) {
  gripping = true;
  for (int i = 0; const double value : saved) {
    std::fill_n(row(i / (cells + 1)) + at(i % (cells + 1), body), count, static_cast<T>(value));
    ++i;
  }
}

template <class T>
void Tissue<T>::set_baths(World& world, const Pose& world_from_model) {
  const Quat back = inverse(world_from_model.orientation);
  baths.clear();
  for (World::Fluid fluid : SoftSystem::of(world).fluids()) {
    fluid.level -= world_from_model.position.z;
    fluid.flow = back * fluid.flow;
    baths.push_back({fluid, back * Vec3{0, 0, 1}, back * world.gravity()});
  }
}

template struct Tissue<double>;
template struct Tissue<float>;

std::vector<double> starting_state(Settings s, const Placement& placement) {
  const bool moves = !s.anchored();
  const double wave_speed = std::sqrt(s.modulus() / s.density);
  const double slowest = 5 * s.radius(s.segments / 2.0) * wave_speed / (s.length * s.length);
  s.fixed = true;
  s.rides_on.clear();
  s.water = 0;
  s.tip_force = {};
  s.drag = 2 * slowest;
  s.muscle_speed = slowest / 2;
  Tissue<double> t(s);
  t.surveyed = false;
  t.fill(0, s, {}, 10 * s.stable_step(), 1);
  t.send(s.commands_for(s.posture));

  // It is damped about critically, so its slowest mode dies away as fast as it can.
  const double settled = s.posture.empty() ? 0 : std::min(14 / slowest / t.frame, 1e5);
  for (int frame = 0; frame < settled; ++frame) advance(t);
  const Vec3 velocity = inverse(placement.world_from_model.orientation) * placement.velocity;
  for (int ring = 0; ring <= t.cells; ++ring) {
    for (int node = 0; node < t.lattice.ring; ++node) {
      t.set_vector(t.lattice.velocity, ring, node, 0, moves ? velocity : Vec3{});
    }
  }
  return t.save();
}

}  // namespace wriggle::hydrostat
