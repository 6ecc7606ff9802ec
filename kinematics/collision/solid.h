// A shape, prepared for the checker.
#pragma once

#include <wriggle/shape.h>

#include <array>
#include <vector>

namespace wriggle::collision {

class Triangles;

/// A core grown by `rounding`, centred in the box that bounds it. Making one from a mesh finds the
/// mesh's hull, so make it once and share it.
struct Solid {
  enum class Core {
    box,  ///< A sphere's is a point and a capsule's a line.
    cylinder,
    hull,
    half_space,
  };

  /// Vertices are padded to a multiple of this, which no vector exceeds.
  static constexpr std::size_t padding = 16;

  explicit Solid(const Shape& shape);

  /// How far it reaches from the shape's origin along a unit vector.
  [[nodiscard]] double support(const Vec3& direction) const;

  Core core = Core::box;
  Vec3 centre{};               ///< In the shape's own frame.
  std::array<float, 3> low{};  ///< The core's box.
  std::array<float, 3> high{};
  float rounding = 0;
  float outer = 0;  ///< A ball of this radius about the centre holds the solid.
  float inner = 0;  ///< The solid holds a ball of this radius; −∞ if the centre is outside.
  std::size_t vertex_count = 0;
  std::array<std::vector<float>, 3> vertices{};  ///< A hull's, by coordinate.
  std::shared_ptr<const Triangles> triangles{};  ///< A mesh's.
  bool hollow = false;  ///< Whether they always count, in place of the hull.

 private:
  void take_hull(const Mesh& mesh);
};

/// An object that is held may rest on something, so it is checked as 0.2 mm smaller all round.
Shape shrunk(Shape shape);

}  // namespace wriggle::collision
