// What the tissue of the CPU and that of a GPU's thread have in common.
#pragma once

#include <wriggle/world.h>

#include <array>

#include "models/hydrostat/lattice.h"

namespace wriggle::hydrostat {

/// `ContactLaw`'s `deepest`, as a part of a bead's radius. That is more than muscles can press.
inline constexpr double deepest_share = 0.12;

struct Layout {
  int cells = 0;
  int beads = 0;  ///< In each cell.
  bool beam = false;
  bool anchored = false;
  bool self_contact = false;
  bool surveyed = true;  ///< Whether work, energy and the error in volume are kept.
  int pitch = 0;
  double frame = 0;   ///< s, for which one search for contacts holds.
  int frames = 0;     ///< In a step.
  int sub_steps = 0;  ///< In a frame, for the body that needs the most.
};

/// Fluid where `up · place` is below `level`.
struct Bath : World::Fluid {
  Vec3 up;
  Vec3 gravity;
};

/// Rows hold `count` bodies side by side, and the records of contacts hold `packed` of them. `Self`
/// has the `lattice` and each `row`.
template <class Self, class T, int count, int packed>
struct Rows : Layout {  // NOLINT(bugprone-crtp-constructor-accessibility): it is an aggregate
  using Number = T;

  /// So this is the distance within a row from one ring to the next.
  static constexpr int bodies = count;
  static constexpr int pack = packed;
  /// Where a row has the base. Just before it is a cell that has only the base's own springs.
  static constexpr int lead = 16;

  template <std::size_t numbers>
  using Packs = std::array<T, numbers * pack>;

  /// A ball on the axis that deforms with its cell, by its three half axes as of the start of a
  /// frame.
  struct Bead {
    Packs<3> centre, left, up, ahead;
    Packs<1> reach;
  };

  /// One end of a contact: a point of the skin, as a blend of a cell's nodes.
  struct End {
    int at = -1;  ///< In a row; negative for an obstacle.
    Packs<8> weights;
  };

  /// A contact that may close within a frame, for one SIMD vector of bodies. The gap is
  /// `normal · (a − b) − offset`.
  struct Touch {
    End a, b;
    int grip;  ///< Among the cell's.
    int carrier;
    Packs<3> normal;
    Packs<1> offset, stiffness, damping, friction, deepest, adhesion;
  };

  /// Where a body's frame is in that of the obstacles: its origin and its three axes.
  using Frames = std::array<Packs<3>, 4>;

  [[nodiscard]] static int at(int ring, int body = 0) { return lead + ring * bodies + body; }

  /// The vector in the rows from `first`, of one node if they have one for each.
  [[nodiscard]] Vec3 vector(int first, int ring, int node = 0, int body = 0) const {
    const int dimensions = self().lattice.dimensions;
    const T* x = self().row(first + node * dimensions) + at(ring, body);
    return {x[0], x[pitch], dimensions == 3 ? x[2 * pitch] : 0};
  }

  /// The mean of such a vector over a ring.
  [[nodiscard]] Vec3 mean(int first, int ring, int body = 0) const {
    Vec3 sum;
    for (int node = 0; node < self().lattice.ring; ++node) sum += vector(first, ring, node, body);
    return sum / self().lattice.ring;
  }

  /// The most that any cell's volume has been off, as a fraction.
  [[nodiscard]] double volume_error(int body = 0) const {
    T worst = 0;
    for (int cell = 0; cell < cells; ++cell) {
      const T error = self().row(self().lattice.worst_error)[at(cell, body)];
      if (error > worst) worst = error;
    }
    return worst;
  }

 private:
  [[nodiscard]] const Self& self() const { return static_cast<const Self&>(*this); }
};

}  // namespace wriggle::hydrostat
