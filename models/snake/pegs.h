#pragma once

#include <wriggle/world.h>

#include "models/parts/settings.h"

namespace wriggle {

/// Upright posts for a snake to push against.
class Pegs final : public Model {
 public:
  void declare(Parameters& p) override;
  void build(Site& site) override;
  [[nodiscard]] bool scenery() const override { return true; }

 private:
  [[nodiscard]] std::vector<Vec3> places(Random random) const;

  Parameters::Rows at_;
  int columns_ = 0;
  int rows_ = 0;
  double spacing_ = 0.4;
  double jitter_ = 0;
  Shape shape_{.kind = Shape::Kind::cylinder, .radius = 0.04, .length = 0.16};
  Paint paint_{{0.62, 0.48, 0.34}};
};

}  // namespace wriggle
