// Who may touch whom in lanes. Each pair of geoms owns a fixed number of contact slots.
#pragma once

#include "physics/description/tables.h"

namespace wriggle::native {

inline constexpr int finest_tile = 2;

/// What all lanes share of a mesh or a height field.
struct ShapeData {
  /// Heights row by row. For a mesh, `rows` vertices, then the normal and offset of `columns`
  /// faces.
  const float* numbers;
  int columns, rows;
  float cell_x, cell_y;
  float lowest;
  float steepness;  ///< No slope of the surface is greater.

  /// 1/m: how sharply it bends at most, in each tile and those around it. The first level has tiles
  /// of `finest_tile` cells, and each next one of twice as many, down to a single tile.
  const float* curvatures;

  std::size_t number_count, curvature_count;
};

/// The stamp of a slot that no step has used.
inline constexpr unsigned unused_slot = ~0U / 2;

struct GeomPair {
  int a, b;
  int first_slot;

  bool operator==(const GeomPair&) const = default;
};

/// The pairs between one body and a second, or one geom of the scenery.
struct PairGroup {
  int body;
  int other;
  int geom;  ///< -1 for all of `other`.
  int first_pair, end_pair;
};

/// Bodies are bounded in runs of this many, so that a long chain does not try all its pairs.
inline constexpr int run_length = 8;

/// The groups between two runs, each named by its first body. The second is -1 for the scenery.
struct RunPair {
  int first, second;
  int first_group, end_group;
};

/// How far apart a group was when it was last looked into, and how its bodies lay then.
template <class T>
struct Clearance {
  T distance;
  Vector<T> position;  ///< Of the first body in the second's frame, as is the next.
  Quaternion<T> orientation;
};

/// The same for one of its pairs.
template <class T>
struct Separation {
  T distance;
  Vector<T> axis;  ///< That separated them, in the second body's frame; or zero.
};

template <class T>
struct ContactTables {
  Span<const ShapeData> shapes;  ///< For each geom.
  Span<const GeomPair> pairs;
  Span<const PairGroup> on_ground, between_solids;
  Span<const RunPair> runs;  ///< Of `between_solids`.
  int slots;

  Span<Clearance<T>> clearances;     ///< For each group of solids.
  Span<Separation<T>> separations;   ///< For each pair.
  Span<ContactImpulse<T>> impulses;  ///< For each slot. Only those of the last step count.
  Span<unsigned> stamps;             ///< For each slot: the step that last used it.
  unsigned step;
};

/// The points by which a shape can rest on a flat surface.
WRIGGLE_INLINE constexpr int foot_count(ShapeKind kind) {
  return kind == ShapeKind::sphere    ? 1
         : kind == ShapeKind::capsule ? 2
         : kind == ShapeKind::box     ? 4
         : kind == ShapeKind::mesh    ? 5
                                      : 6;
}

/// The further places where uneven ground is tried against a shape.
inline constexpr int feeler_count = 5;

WRIGGLE_INLINE constexpr bool has_faces(ShapeKind kind) {
  return kind != ShapeKind::sphere && kind != ShapeKind::capsule;
}

WRIGGLE_INLINE constexpr int slot_count(ShapeKind a, ShapeKind b) {
  if (b == ShapeKind::plane) return foot_count(a);
  if (b == ShapeKind::height_field) return foot_count(a) + feeler_count;
  return 1 + (has_faces(b) ? foot_count(a) : 0) + (has_faces(a) ? foot_count(b) : 0);
}

}  // namespace wriggle::native
