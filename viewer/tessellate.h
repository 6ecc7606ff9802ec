// Turns shapes and skins into triangles with normals and colours.
#pragma once

#include <wriggle/shape.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace wriggle::viewer {

using Floats3 = std::array<float, 3>;
using Floats4 = std::array<float, 4>;

inline Floats3 floats(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Linear light and opacity, in which the shaders work.
Floats4 linear(const Colour& colour);

struct Vertex {
  Floats3 position;
  Floats3 normal;
  Floats4 colour;  ///< Linear.
};

/// Counter-clockwise when seen from outside.
struct Triangles {
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

struct Finish {
  int sides = 32;       ///< Around a round shape; a multiple of 4.
  bool marked = false;  ///< Shades the quarters of balls and wheels, so that rolling shows.
};

/// Fewer sides for more parts, which bounds the triangles in a crowded scene.
int sides_for(std::size_t parts);

/// Appends a part in its body's frame. A plane has no triangles.
void tessellate(const Part& part, const Finish& finish, Triangles& out);

/// Appends a skin, moved by `offset`. Triangles that name a missing vertex are left out.
void tessellate(const Drawing::Skin& skin, const Vec3& offset, Triangles& out);

}  // namespace wriggle::viewer
