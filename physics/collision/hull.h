#pragma once

#include <wriggle/shape.h>

#include <span>

namespace wriggle {

/// Its vertices are among the given points. Those within about a ten-thousandth of its size of a
/// face may be left out.
struct Hull : Mesh {
  struct Face {
    Vec3 normal;
    double offset;
  };

  std::vector<Face> faces{};  ///< Polygons, which `triangles` divide.
};

__attribute__((visibility("default"))) Hull convex_hull(std::span<const Vec3> points);

}  // namespace wriggle
