// Works out a world's contact slots for lanes, and owns what all lanes share of its shapes.
#pragma once

#include <deque>
#include <vector>

#include "physics/collision/collisions.h"
#include "physics/lanes/contact_tables.h"

namespace wriggle::native {

class ContactPlan {
 public:
  explicit ContactPlan(const Collisions& collisions);

  /// Whether another world of the same structure has the same pairs, meshes and height fields.
  [[nodiscard]] bool fits(const Collisions& collisions) const;

  /// With all but the lanes' own memory filled in.
  [[nodiscard]] ContactTables<float> tables() const;

 private:
  void add_shape(const Shape& shape, bool used);

  std::vector<Collisions::Pair> possible_;
  std::vector<Shape> given_;
  std::vector<ShapeData> shapes_;
  std::deque<std::vector<float>> hulls_;
  std::vector<GeomPair> pairs_;
  std::vector<PairGroup> on_ground_;
  std::vector<PairGroup> between_solids_;
  std::vector<RunPair> runs_;
  int slots_ = 0;
};

}  // namespace wriggle::native
