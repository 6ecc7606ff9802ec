// A cloth muscle's sub-steps, with the nodes of a ring side by side in SIMD. Single precision is
// enough, since places are measured from the muscle's own first pole.
#pragma once

#include <array>
#include <vector>

#include "models/soft/carrier.h"
#include "models/soft/surroundings.h"

namespace wriggle::muscle {

struct Fabric {
  /// A row is one coordinate of one ring. Its nodes begin here, and have a copy of the last before
  /// them and of the first after them.
  static constexpr int lead = 16;

  struct Ring {
    float along_rest, along_stiffness;  ///< Of the fibres from the ring before.
    float hoop_rest, hoop_stiffness;
  };

  /// Nodes of one SIMD vector against the planes that touch an obstacle nearest to each.
  struct Touch {
    int at;
    int carrier;
    std::array<float, 3 * 16> normal;
    std::array<float, 16> offset;
  };

  Fabric(int inner_rings, int nodes_around);

  [[nodiscard]] int at(int ring, int node = 0) const { return 3 * pitch * ring + lead + node; }
  [[nodiscard]] Vec3 get(const float* rows, int ring, int node) const {
    const float* x = rows + at(ring, node);
    return {x[0], x[pitch], x[2 * pitch]};
  }
  void set(float* rows, int ring, int node, const Vec3& value) const;

  int rings;  ///< Without the poles.
  int around;
  int pitch;
  std::vector<Ring> make;  ///< One more than `rings`, for the fibres to the last pole.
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
  float* pressed;  ///< N, from contacts.

  // Given for each step. The poles go straight from `poles` to `goals`.
  std::array<Vec3, 2> poles;
  std::array<Vec3, 2> goals;
  Vec3 shift;  ///< Added to every place first.
  Vec3 gravity;
  std::array<double, 2> pressures{};  ///< Pa, at the step's start and end.
  int sub_steps = 1;
  double dt = 0;
  std::vector<Obstacle> obstacles;
  std::vector<Carrier> carriers;
  float contact_stiffness = 0;

  // Found in each step.
  std::array<Vec3, 2> impulses;  ///< N·s on the poles.
  Vec3 from_scenery;             ///< N·s on the nodes.
  double volume = 0;             ///< m³
  double penetration = 0;        ///< m
  std::vector<Touch> touches;
};

/// With the widest SIMD that the CPU has.
void advance(Fabric& fabric);

}  // namespace wriggle::muscle
