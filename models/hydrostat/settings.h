// What a scene says of a hydrostat, and what follows from that alone.
#pragma once

#include <wriggle/parameters.h>

#include <string>
#include <vector>

#include "models/hydrostat/lattice.h"
#include "models/parts/settings.h"

namespace wriggle::hydrostat {

/// Each lists amounts from -1 to 1, evenly from the base to the tip.
struct Posture {
  std::vector<double> bend, lift, stretch, twist;

  [[nodiscard]] bool empty() const {
    return bend.empty() && lift.empty() && stretch.empty() && twist.empty();
  }
};

struct Settings {
  enum class Integrator { semi_implicit, rk4 };

  int dimensions = 2;
  int segments = 11;
  double length = 1;
  double width = automatic;
  double taper = 1;
  double density = 1000;
  double stiffness = 8e5;
  double youngs_modulus = automatic;
  double incompressibility = automatic;
  double contraction = 0.3;
  double muscle_speed = 8;
  double drag = 12;
  double water = 0;
  double friction = 0.2;
  int beads = 2;
  bool self_contact = true;
  bool fixed = true;
  std::string rides_on;
  Vec3 tip_force;
  bool touch = false;
  double suckers = 0;
  Posture posture;
  Integrator integrator = Integrator::semi_implicit;
  double tolerance = 1e-7;
  Paint paint{{0.86, 0.5, 0.45}};

  void declare(Parameters& parameters);

  /// Throws InvalidParameter.
  void check() const;

  [[nodiscard]] Lattice lattice() const { return {dimensions}; }
  [[nodiscard]] bool anchored() const { return fixed && rides_on.empty(); }
  [[nodiscard]] double segment_length() const { return length / segments; }
  /// Whether it is a round beam, whose diagonals resist shear alone.
  [[nodiscard]] bool is_beam() const { return !std::isnan(youngs_modulus); }
  [[nodiscard]] double modulus() const { return given_or(youngs_modulus, stiffness); }
  [[nodiscard]] double bulk_modulus() const {
    return modulus() * given_or(incompressibility, dimensions == 2 ? 30 : 12);
  }

  /// m, at rest, so many rings from the base.
  [[nodiscard]] double radius(double ring) const;

  /// Where a node of a ring is at rest, in the model's frame.
  [[nodiscard]] Vec3 place(int ring, int node) const;

  /// m³, of the round body that a cell stands for.
  [[nodiscard]] double volume(int cell) const;
  [[nodiscard]] double node_mass(int ring) const;  ///< kg

  /// N/m and m. A beam's pair of diagonals stores half the first times the square of half the
  /// difference of their squares, and the second is half of that difference at a shear of 1.
  [[nodiscard]] double stiffness_of(int cell, const Spring& spring) const;
  [[nodiscard]] double natural_length(int cell, const Spring& spring) const;

  /// s; a spring's damping over its stiffness.
  [[nodiscard]] double relaxation() const;

  /// s; the longest sub-step that is stable however the muscles deform the cells.
  [[nodiscard]] double stable_step() const;

  /// A command for each muscle of each segment, then one for each sucker.
  [[nodiscard]] std::vector<double> commands_for(const Posture& wanted) const;
};

}  // namespace wriggle::hydrostat
