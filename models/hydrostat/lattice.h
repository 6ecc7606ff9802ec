// A hydrostat is a row of cells between rings of nodes. This is how one cell is strung.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace wriggle::hydrostat {

enum class Fibre { longitudinal, transverse, oblique };

/// Between two of a cell's nodes: those of the ring nearer the base, then those of the farther.
struct Spring {
  int from;
  int to;
  Fibre fibre;
  int muscle;  ///< Which of the segment's muscles sets its rest length; -1 if it is passive.
};

/// The nodes of a ring lie to the left and right in 2D (Cantino, Turk and Isbell, 2008, figure 2),
/// and to the left, up, right and down in 3D. A cell has the transverse springs of its far ring.
inline constexpr std::array<Spring, 5> flat_springs{{
    {0, 2, Fibre::longitudinal, 0},
    {1, 3, Fibre::longitudinal, 1},
    {2, 3, Fibre::transverse, 2},
    {0, 3, Fibre::oblique, -1},
    {1, 2, Fibre::oblique, -1},
}};
inline constexpr std::array<std::string_view, 3> flat_muscles{"left", "right", "across"};

inline constexpr std::array<Spring, 18> solid_springs{{
    {0, 4, Fibre::longitudinal, 0},
    {1, 5, Fibre::longitudinal, 1},
    {2, 6, Fibre::longitudinal, 2},
    {3, 7, Fibre::longitudinal, 3},
    {4, 5, Fibre::transverse, 4},
    {5, 6, Fibre::transverse, 4},
    {6, 7, Fibre::transverse, 4},
    {7, 4, Fibre::transverse, 4},
    {4, 6, Fibre::transverse, 4},
    {5, 7, Fibre::transverse, 4},
    {0, 5, Fibre::oblique, 5},
    {1, 6, Fibre::oblique, 5},
    {2, 7, Fibre::oblique, 5},
    {3, 4, Fibre::oblique, 5},
    {1, 4, Fibre::oblique, 6},
    {2, 5, Fibre::oblique, 6},
    {3, 6, Fibre::oblique, 6},
    {0, 7, Fibre::oblique, 6},
}};
inline constexpr std::array<std::string_view, 7> solid_muscles{
    "left", "up", "right", "down", "across", "clockwise", "anticlockwise"};

/// The places along a cell at which it can touch things.
inline constexpr int most_beads = 8;

/// A lattice, and the rows in which a `Tissue` keeps its numbers. A row has a value for each ring,
/// or for the cell beyond it. A vector takes a row for each dimension.
struct Lattice {
  int dimensions;
  int ring = dimensions == 2 ? 2 : 4;  ///< Nodes in a ring.
  std::span<const Spring> springs = dimensions == 2 ? std::span<const Spring>(flat_springs)
                                                    : std::span<const Spring>(solid_springs);
  std::span<const std::string_view> names = dimensions == 2
                                                ? std::span<const std::string_view>(flat_muscles)
                                                : std::span<const std::string_view>(solid_muscles);
  int muscles = static_cast<int>(names.size());
  int spring_count = static_cast<int>(springs.size());

  /// A face's two diagonals are this far apart among the springs.
  int faces = dimensions == 2 ? 1 : 4;
  int first_diagonal = spring_count - 2 * faces;

  // State.
  int position = 0;
  int velocity = position + ring * dimensions;
  int activation = velocity + ring * dimensions;
  int work = activation + muscles;
  int worst_error = work + 1;
  int grip = worst_error + 1;  ///< N; the friction of scenery on each bead, then of all else.

  // Set in each step.
  int touch = grip + 2 * most_beads * dimensions;  ///< N on the cell, in the last frame.
  int command = touch + 1;
  int suction = command + muscles;  ///< From 0 to 1.
  int rest = suction + 1;
  int pull = rest + spring_count;  ///< m/s², from gravity and water.
  int energy = pull + dimensions;
  int load = energy + 1;  ///< N·s that have pressed on each grip in this frame.

  // Set in each sub-step.
  int force = load + 2 * most_beads;
  int far_force = force + ring * dimensions;  ///< From the cell nearer the base.

  // Constants.
  int natural = far_force + ring * dimensions;
  int stiffness = natural + spring_count;
  int inverse_volume = stiffness + spring_count;
  int bulk = inverse_volume + 1;  ///< J; the bulk modulus times the volume.
  int roundness = bulk + 1;       ///< The cell's radius over its length, at rest.
  int twist_scale = roundness + 1;
  int inverse_mass = twist_scale + 1;  ///< Of each node of the ring.
  int mass_share = inverse_mass + 1;   ///< The ring's, of the body's.
  int gravity = mass_share + 1;
  int crossflow = gravity + dimensions;  ///< 1/m; deceleration for the square of the speed.
  int radius = crossflow + 1;
  int inverse_density = radius + 1;
  int drag = inverse_density + 1;
  int relaxation = drag + 1;
  int contraction = relaxation + 1;
  int muscle_speed = contraction + 1;
  int friction = muscle_speed + 1;
  int sub_steps = friction + 1;
  int contact_rate = sub_steps + 1;  ///< rad/s, at which a contact would ring.
  int partner = contact_rate + 1;    ///< For each bead, the first that it can touch.
  int rows = partner + most_beads;
};

}  // namespace wriggle::hydrostat
