// Where upright lines meet a shape from below.
#pragma once

#include <optional>
#include <utility>

#include "physics/collision/hull.h"

namespace wriggle::terrain {

/// A mesh counts as its hull.
class Underside {
 public:
  struct Hit {
    double height;
    Vec3 normal;  ///< Into the shape.
  };

  /// The shape in one pose.
  struct Probe {
    [[nodiscard]] std::optional<Hit> at(double x, double y) const;

    const Shape* shape;
    Vec3 centre, axis;
    std::vector<Hull::Face> faces;
  };

  /// The shape must outlive it.
  explicit Underside(const Shape& shape);

  [[nodiscard]] std::pair<Vec3, Vec3> bounds(const Pose& pose) const;
  [[nodiscard]] Probe probe(const Pose& pose) const;

 private:
  const Shape* shape_;
  Hull hull_;  ///< Of a box or a mesh. Of a cylinder, only its two ends.
};

}  // namespace wriggle::terrain
