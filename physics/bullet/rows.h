// The description's drives, springs, limits, actuators, loops, tendons, soft contacts and ground
// friction, and the models' own rows, in the form that Bullet's solver takes.
#pragma once

#include <vector>

#include "physics/bullet/scene.h"

namespace wriggle {

/// It seeks  speed + compliance · impulse = target,  with the impulse within its bounds.
struct BulletRow {
  /// A part of the row's speed: of a link's point, of its spin, or of one of its joint's axes.
  struct Term {
    const TableLink* link;
    Vec3 point{};
    Vec3 linear{};
    Vec3 angular{};
    int axis = -1;
    double scale = 0;  ///< Of that axis's rate.
  };

  std::size_t first_term, end_term;
  double target = 0;
  double compliance = 0;
  Range impulse{};
  double guess = 0;          ///< Of the impulse; after the solve, what was found.
  double* result = nullptr;  ///< Is added to: the impulse found times `gain`.
  double gain = 1;
  int contact = -1;  ///< The soft contact whose impulse it adds to, along its first term.
  /// If positive, it is one of two tangents after their normal, and lies within this round cone.
  double friction = 0;
};

struct BulletRows {
  std::vector<BulletRow> rows;
  std::vector<BulletRow::Term> terms;

  [[nodiscard]] std::span<const BulletRow::Term> terms_of(const BulletRow& row) const {
    return std::span(terms).subspan(row.first_term, row.end_term - row.first_term);
  }
};

/// For one step, through which it moves the set points and rest lengths.
void describe_rows(const BulletScene& scene, int phase, BulletRows& into);

}  // namespace wriggle
