// A stage and its current frame as things to draw, held on the graphics card.
#pragma once

#include <optional>
#include <vector>

#include "viewer/bounds.h"
#include "viewer/gl.h"

namespace wriggle::viewer {

/// A run of triangles that move together.
struct Solid {
  const gl::Batch* batch = nullptr;
  std::size_t first_index = 0;
  std::size_t indices = 0;
  bool opaque = true;
  Bounds bounds{};  ///< In its own frame.
  Pose world_from_body{};
};

struct Ground {
  Pose world_from_plane{};
  Colour colour{};
  bool real = true;  ///< A reference floor is not: bodies pass through it, and it hides nothing.
};

/// Bodies are tessellated once for each stage, and drawings for each frame.
class Props {
 public:
  void load(const Stage& stage, const Frame& first);

  /// Poses everything, in a world whose origin is moved to `origin`. In a crowd, balls of a radius
  /// below `grain` get only eight faces.
  void arrange(const Frame& frame, const Drawing& more, const Vec3& origin, double grain);

  [[nodiscard]] const std::vector<Solid>& solids() const { return solids_; }
  [[nodiscard]] const std::vector<Ground>& grounds() const { return grounds_; }
  [[nodiscard]] const gl::Batch& lines() const { return lines_; }

 private:
  template <class Prop>
  struct Attached {
    std::size_t body;
    Prop prop;
  };

  void arrange_landscapes(const Frame& frame, const Vec3& origin);
  void arrange_drawing(const Drawing& drawing, const Vec3& origin, double grain);
  void arrange_lines(const Drawing& drawing, const Vec3& origin);

  std::vector<Attached<Solid>> body_solids_;
  std::vector<Attached<Part>> planes_;
  std::vector<Attached<Part>> landscapes_;  ///< Those that are too large to draw finely all over.
  std::vector<Attached<Solid>> landscape_solids_;
  std::vector<Vec3> foci_;  ///< Near which they were last drawn finely.
  std::optional<double> floor_height_;

  gl::Batch bodies_;
  gl::Batch landscapes_batch_;
  gl::Batch drawing_;
  gl::Batch lines_;
  std::vector<Solid> solids_;
  std::vector<Ground> grounds_;
};

}  // namespace wriggle::viewer
