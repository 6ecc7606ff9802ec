// The channels of a hydrostat in lanes. They round alike on a CPU and on a GPU.
#pragma once

#include <wriggle/geometry.h>

#include "physics/description/real.h"

namespace wriggle::hydrostat {

/// Each cell has the last two, so its own follow at a distance of two for each cell before it.
enum class Gauge {
  x,
  y,
  z,
  tip_x,
  tip_y,
  tip_z,
  advance,
  distance,
  volume_error,
  work,
  angle,
  touch
};

constexpr int number_of(Gauge gauge, int cell = 0) { return static_cast<int>(gauge) + 2 * cell; }

/// How a body set out.
struct Stance {
  Pose world_from_model;
  Vec3 centre;
  Vec3 ahead;  ///< Level, and of unit length.
};

/// A GPU has no `std::sqrt` for doubles.
inline double length_of(const Vec3& v) { return __builtin_sqrt(dot(v, v)); }

struct Bend {
  double left, along;  ///< The next ring's axis, by this one's.
};

Bend bend_of(const auto& t, int cell, int body = 0) {
  const auto node = [&](int ring, int i) { return t.vector(t.lattice.position, ring, i, body); };
  const auto left_of = [&](int ring) {
    return node(ring, 0) - t.mean(t.lattice.position, ring, body);
  };
  const auto axis_of = [&](int ring) {
    const Vec3 left = left_of(ring);
    return t.lattice.dimensions == 2 ? Vec3{left.y, -left.x, 0}
                                     : cross(left, node(ring, 1) - node(ring, 3));
  };
  const auto along = [next = axis_of(cell + 1)](const Vec3& way) {
    return dot(next, way / length_of(way));
  };
  return {along(left_of(cell)), along(axis_of(cell))};
}

Vec3 tip_of(const auto& t, const Stance& stance, int body) {
  return stance.world_from_model * t.mean(t.lattice.position, t.cells, body);
}

Vec3 centre_of(const auto& t, const Stance& stance, int body) {
  Vec3 sum;
  for (int ring = 0; ring <= t.cells; ++ring)
    sum += t.row(t.lattice.mass_share)[t.at(ring, body)] * t.mean(t.lattice.position, ring, body);
  return stance.world_from_model * sum;
}

bool has_diverged(const auto& t, const Stance& stance, int body) {
  return !(length_of(tip_of(t, stance, body)) < 1e9);
}

double read_gauge(const auto& t, const Stance& stance, int number, int body) {
  const auto part = [number](const Vec3& v) {
    return number % 3 == 0 ? v.x : number % 3 == 1 ? v.y : v.z;
  };
  const auto gauge = static_cast<Gauge>(number);
  if (gauge <= Gauge::z) return part(centre_of(t, stance, body));
  if (gauge <= Gauge::tip_z) return part(tip_of(t, stance, body));
  if (gauge <= Gauge::distance) {
    const Vec3 moved = centre_of(t, stance, body) - stance.centre;
    return gauge == Gauge::advance ? dot(moved, stance.ahead) : length_of({moved.x, moved.y, 0});
  }
  if (gauge == Gauge::volume_error) return t.volume_error(body);
  if (gauge == Gauge::work) {
    double sum = 0;
    for (int cell = 0; cell < t.cells; ++cell) sum += t.row(t.lattice.work)[t.at(cell, body)];
    return sum;
  }
  const int cell = (number - number_of(Gauge::angle)) / 2;
  if (number == number_of(Gauge::touch, cell)) return t.row(t.lattice.touch)[t.at(cell, body)];
  const Bend bend = bend_of(t, cell, body);
  return native::arc_tangent_by_series(bend.left, bend.along);
}

}  // namespace wriggle::hydrostat
