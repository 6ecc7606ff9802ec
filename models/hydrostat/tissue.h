// A hydrostat's numbers, laid out for SIMD. One kernel serves two layouts: one body in double
// precision with neighbouring segments side by side, and `lane_count` bodies in single precision
// with the bodies side by side. All is in the frame in which the model starts.
#pragma once

#include <wriggle/model.h>

#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "models/hydrostat/rows.h"
#include "models/hydrostat/settings.h"
#include "physics/soft/carrier.h"
#include "physics/soft/surroundings.h"

namespace wriggle::hydrostat {

template <class T>
inline constexpr int side_by_side = std::is_same_v<T, float> ? lane_count : 1;

/// For `double` and `float`.
template <class T>
struct Tissue : Rows<Tissue<T>, T, side_by_side<T>, side_by_side<T>> {
  using Base = Rows<Tissue, T, side_by_side<T>, side_by_side<T>>;
  using Base::anchored, Base::beads, Base::cells, Base::frame, Base::frames, Base::sub_steps;
  using Base::at, Base::bodies, Base::pitch;

  /// Holds a node of the base to a point of a carrier.
  struct Tie {
    int node;
    Vec3 anchor;
  };

  /// The settings give the structure alone: `fill` each body next.
  explicit Tissue(const Settings& settings);

  /// Lays a body out straight and at rest. A step of `dt` gets `refinement` times the sub-steps
  /// that a step `refinement` times as long would need.
  void fill(int body, const Settings& settings, const Vec3& gravity, double dt, int refinement);

  [[nodiscard]] T* row(int index) { return numbers.front().values + index * pitch; }
  [[nodiscard]] const T* row(int index) const { return numbers.front().values + index * pitch; }

  void set_vector(int first, int ring, int node, int body, const Vec3& value);

  [[nodiscard]] bool mounted_on(const Obstacle& obstacle) const { return obstacle.link == mount; }

  /// Takes what `Settings::commands_for` gives: numbers, or for bodies side by side, `Lanes`.
  void send(const auto& commands) {
    static_assert(sizeof commands[0] == sizeof(T) * bodies);
    for (int i = 0; i < std::ssize(commands); ++i)
      std::memcpy(row(0) + place_of_command(i), &commands[i], sizeof commands[i]);
  }
  /// From the start of the first row.
  [[nodiscard]] int place_of_command(int index) const {
    const int sucker = index - cells * lattice.muscles;
    return sucker >= 0
               ? lattice.suction * pitch + at(sucker)
               : (lattice.command + index % lattice.muscles) * pitch + at(index / lattice.muscles);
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

  struct alignas(64) Line {
    T values[64 / sizeof(T)];
  };
  std::vector<Line> numbers;
  typename Base::template Packs<1> suckers{};         ///< N for each bead.
  std::optional<typename Base::Frames> frames_apart;  ///< Only if the bodies' frames differ.

  // Given for each frame.
  std::vector<Obstacle> obstacles;
  std::vector<Bath> baths;
  std::vector<CarrierView> carriers;
  double clock = 0;             ///< s into the world's step.
  std::vector<Tie> ties;        ///< To the first carrier.
  const Link* mount = nullptr;  ///< What the base may overlap.

  // Found in each frame.
  std::vector<typename Base::Bead> chain;
  std::vector<typename Base::Touch> touches;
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
