// Descriptions of shapes and drawings, free of Bullet and of OpenGL.
#pragma once

#include <wriggle/geometry.h>

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace wriggle {

/// sRGB and opacity, each from 0 to 1.
struct Colour {
  float red = 0.7F;
  float green = 0.7F;
  float blue = 0.7F;
  float alpha = 1;
};

/// Triangles, counter-clockwise when seen from outside.
struct Mesh {
  std::vector<Vec3> vertices{};
  std::vector<std::array<int, 3>> triangles{};
};

/// Heights on a grid that is centred on the z axis. Rows run along x, and the first is at −y.
struct HeightField {
  int columns = 0;  ///< At least 2, as are `rows`.
  int rows = 0;
  double cell_x = 1;  ///< m
  double cell_y = 1;
  std::vector<float> heights{};  ///< m
  float lowest = 0;
  float highest = 0;
  std::vector<bool> guessed{};  ///< Heights that a survey lacks. It may be empty.

  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row) * columns + column;
  }
  [[nodiscard]] Vec3 size() const {
    return {(columns - 1) * cell_x, (rows - 1) * cell_y, highest - lowest};
  }
};

/// A shape centred on its own origin. Recordings store `Kind` by number: add only at its end.
struct Shape {
  enum class Kind { plane, box, sphere, cylinder, capsule, mesh, height_field };

  Kind kind = Kind::sphere;  ///< A plane is the half space z <= 0.
  Vec3 size{};               ///< m; a box's full extents.
  double radius = 0;         ///< m
  double length = 0;         ///< m, along z; a capsule's is between the centres of its caps.
  std::shared_ptr<const Mesh> mesh{};          ///< Collides as its convex hull, unless `hollow`.
  std::shared_ptr<const HeightField> field{};  ///< A smooth surface, solid below. It has no mass.
  bool hollow = false;                         ///< Whether a mesh collides by its triangles.
};

/// One of the shapes that a body is made of.
struct Part {
  Shape shape{};
  Pose body_from_part{};
  Colour colour{};
};

/// What a plugin shows besides its bodies, in world coordinates, made anew for each frame.
struct Drawing {
  struct Line {
    Vec3 from{};
    Vec3 to{};
    Colour colour{};
  };
  struct Ball {
    Vec3 centre{};
    double radius = 0.01;
    Colour colour{};
  };
  /// A smoothly shaded surface, with one colour for each vertex.
  struct Skin {
    Mesh mesh{};
    std::vector<Colour> colours{};
  };

  std::vector<Line> lines{};
  std::vector<Ball> balls{};
  std::vector<Skin> skins{};

  void add(const Drawing& more) {
    lines.insert(lines.end(), more.lines.begin(), more.lines.end());
    balls.insert(balls.end(), more.balls.begin(), more.balls.end());
    skins.insert(skins.end(), more.skins.begin(), more.skins.end());
  }
};

}  // namespace wriggle
