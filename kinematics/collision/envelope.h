// How far a point is from a shape.
#pragma once

#include <wriggle/shape.h>

#include <vector>

namespace wriggle::collision {

class Envelope {
 public:
  struct Gap {
    double distance;  ///< Negative inside.
    Vec3 away;        ///< The unit direction in which it grows fastest.
  };

  /// A mesh counts as a polyhedron round its hull. A height field counts as the plane z = 0.
  explicit Envelope(const Shape& shape);

  /// In the shape's frame. Off a mesh's edges the distance may be too small, but never too large.
  [[nodiscard]] Gap gap(const Vec3& point) const;

  /// Of a ball about the origin that holds the shape; unlimited for a ground.
  [[nodiscard]] double radius() const { return radius_; }

 private:
  void wrap(const Mesh& mesh);

  Shape::Kind kind_;
  Vec3 half_;  ///< Of a box; a round shape's is its radius, 0, and half its length.
  double radius_ = 0;
  std::vector<Gap> planes_;
};

}  // namespace wriggle::collision
