// A cloth muscle's sub-steps, with the nodes of a ring side by side in SIMD. Single precision is
// enough, since places are measured from the muscle's own first pole. Nothing is summed across a
// vector, so SIMD of any width gives the same bits.
#pragma once

#include <wriggle/geometry.h>

#include <array>
#include <vector>

namespace wriggle::muscle {

struct Fabric {
  /// A row is one coordinate of one ring. Its nodes begin here, and have a copy of the last before
  /// them and of the first after them.
  static constexpr int lead = 16;

  Fabric(int inner_rings, int nodes_around);

  [[nodiscard]] int at(int ring, int node = 0) const { return 3 * pitch * ring + lead + node; }
  [[nodiscard]] Vec3 get(const float* rows, int ring, int node) const {
    const float* x = rows + at(ring, node);
    return {x[0], x[pitch], x[2 * pitch]};
  }
  void set(float* rows, int ring, int node, const Vec3& value) const {
    for (int k = 0; k < 3; ++k) rows[at(ring, node) + k * pitch] = static_cast<float>(value[k]);
  }

  int rings;  ///< Without the poles.
  int around;
  int pitch;
  float along_stiffness = 0;
  float hoop_stiffness = 0;
  double rounding = 0;      ///< m; a stiffness for each pascal, as in the kernel.
  double half_tangent = 0;  ///< Of half the angle between two nodes of a ring.
  float node_mass = 0;
  float damping = 0;        ///< 1/s
  float axial_damping = 0;  ///< 1/s more along the axis.

  struct alignas(64) Line {
    float values[16];
  };
  std::vector<Line> numbers;
  float* places;
  float* velocities;
  float* next_places;
  /// The lengths of the fibres to the ring before, to the left and to the right. It has one more
  /// ring, for the last pole.
  float* rests;
  /// For each strip of nodes from pole to pole: the sums of its forces on either pole, and then
  /// eighteen times its share of the volume.
  float* sums;

  // Given for each step. The poles go straight from `poles` to `goals`.
  std::array<Vec3, 2> poles;
  std::array<Vec3, 2> goals;
  Vec3 axis;
  Vec3 gravity;
  std::array<double, 2> pressures{};  ///< Pa, at the step's start and end.
  int sub_steps = 1;
  double dt = 0;
};

/// With the widest SIMD that the CPU has.
void sub_step(Fabric& fabric, int index);

}  // namespace wriggle::muscle
