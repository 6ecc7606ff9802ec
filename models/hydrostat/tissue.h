// A hydrostat's numbers, laid out for SIMD. One kernel serves two layouts: one body in double
// precision with neighbouring segments side by side, and `lane_count` bodies in single precision
// with the bodies side by side. All is in the frame in which the model starts.
#pragma once

#include <wriggle/model.h>

#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "models/hydrostat/settings.h"
#include "physics/soft/carrier.h"
#include "physics/soft/surroundings.h"

namespace wriggle::hydrostat {

/// `ContactLaw`'s `deepest`, as a part of a bead's radius. That is more than muscles can press.
inline constexpr double deepest_share = 0.12;

/// For `double` and `float`.
template <class T>
struct Tissue {
  /// The bodies, and so the distance within a row from one ring to the next.
  static constexpr int bodies = std::is_same_v<T, float> ? lane_count : 1;
  /// Where a row has the base. Just before it is a cell that has only the base's own springs.
  static constexpr int lead = 16;

  template <std::size_t count>
  using Packs = std::array<T, count * bodies>;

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

  /// Holds a node of the base to a point of a carrier.
  struct Tie {
    int node;
    Vec3 anchor;
  };

  /// Fluid where `up · place` is below `level`.
  struct Bath : World::Fluid {
    Vec3 up;
    Vec3 gravity;
  };

  /// Where a body's frame is in that of the obstacles: its origin and its three axes.
  using Frames = std::array<Packs<3>, 4>;

  /// The settings give the structure alone: `fill` each body next.
  explicit Tissue(const Settings& settings);

  /// Lays a body out straight and at rest. A step of `dt` gets `refinement` times the sub-steps
  /// that a step `refinement` times as long would need.
  void fill(int body, const Settings& settings, const Vec3& gravity, double dt, int refinement);

  [[nodiscard]] T* row(int index) { return numbers.front().values + index * pitch; }
  [[nodiscard]] const T* row(int index) const { return numbers.front().values + index * pitch; }
  [[nodiscard]] static int at(int ring, int body = 0) { return lead + ring * bodies + body; }

  /// The vector in the rows from `first`, of one node if they have one for each.
  [[nodiscard]] Vec3 vector(int first, int ring, int node = 0, int body = 0) const {
    const T* x = row(first + node * lattice.dimensions) + at(ring, body);
    return {x[0], x[pitch], lattice.dimensions == 3 ? x[2 * pitch] : 0};
  }
  void set_vector(int first, int ring, int node, int body, const Vec3& value);

  /// The mean of such a vector over a ring.
  [[nodiscard]] Vec3 mean(int first, int ring, int body = 0) const;

  /// The most that any cell's volume has been off, as a fraction.
  [[nodiscard]] double volume_error(int body = 0) const;

  /// Takes what `Settings::commands_for` gives: numbers, or for bodies side by side, `Lanes`.
  void send(const auto& commands) {
    const auto put = [&](int command, int into, int cell) {
      std::memcpy(row(into) + at(cell), &commands[command], sizeof(T) * bodies);
    };
    static_assert(sizeof commands[0] == sizeof(T) * bodies);
    const int muscles = lattice.muscles;
    for (int cell = 0; cell < cells; ++cell) {
      for (int m = 0; m < muscles; ++m) put(cell * muscles + m, lattice.command + m, cell);
      if (std::ssize(commands) > cells * muscles)
        put(cells * muscles + cell, lattice.suction, cell);
    }
  }

  /// Takes the world's fluids.
  void set_baths(World& world, const Pose& world_from_model);

  /// Its rows of state, ring by ring. The first `released_size` numbers are what version 1 had.
  [[nodiscard]] std::vector<double> save(int body = 0) const;
  [[nodiscard]] int released_size() const {
    return (lattice.grip + beads * lattice.dimensions) * (cells + 1);
  }
  /// For `count` bodies from `body` on.
  void restore(const std::vector<double>& saved, int body = 0, int count = bodies);

  Lattice lattice;
  int cells;
  int beads;  ///< In each cell.
  bool beam;
  bool anchored;
  bool self_contact;
  bool surveyed = true;  ///< Whether work, energy and the error in volume are kept.
  int pitch;
  double frame = 0;   ///< s, for which one search for contacts holds.
  int frames = 0;     ///< In a step.
  int sub_steps = 0;  ///< In a frame, for the body that needs the most.

  struct alignas(64) Line {
    T values[64 / sizeof(T)];
  };
  std::vector<Line> numbers;
  Packs<1> suckers{};                  ///< N for each bead.
  std::optional<Frames> frames_apart;  ///< Only if the bodies' frames differ.

  // Given for each frame.
  std::vector<Obstacle> obstacles;
  std::vector<Bath> baths;
  std::vector<CarrierView> carriers;
  double clock = 0;             ///< s into the world's step.
  std::vector<Tie> ties;        ///< To the first carrier.
  const Link* mount = nullptr;  ///< What the base may overlap.

  // Found in each frame.
  std::vector<Bead> chain;
  std::vector<Touch> touches;
  bool gripping = true;    ///< False if the rows of grip and touch are known to be empty.
  Vec3 impulse;            ///< N·s from scenery and fluids; for one body only.
  double penetration = 0;  ///< m; for one body only.
};

/// The state in which a body starts: at rest in its posture, or else straight.
std::vector<double> starting_state(Settings s, const Placement& placement);

// The kernel, with the widest SIMD that the CPU has.

/// The sub-steps of a frame, one at a time. The first begins the frame, and the last ends it.
void sub_step(Tissue<double>& tissue, int index);

/// One frame, toward the commands in the tissue's rows.
void advance(Tissue<double>& tissue);
void advance(Tissue<float>& tissue);

// Its parts, for another integrator.

/// Moves the muscles and finds the contacts, for one frame.
void begin_frame(Tissue<double>& tissue);

/// Sets the rows of forces. Friction and the carriers take them up as if for `h` seconds.
void find_forces(Tissue<double>& tissue, double h);

void end_frame(Tissue<double>& tissue);

/// Brings the rows of energy and error up to date, after a restore.
void survey(Tissue<double>& tissue);

/// One frame by fourth-order Runge-Kutta with step doubling: each step is also taken in two halves,
/// and shrinks until the two results differ by less than `tolerance` metres. `step` carries the
/// length that was found from frame to frame; 0 starts afresh. Throws if no step is short enough.
void advance_by_runge_kutta(Tissue<double>& tissue, double tolerance, double& step);

}  // namespace wriggle::hydrostat
