// Draws frames. It needs a current OpenGL 3.3 context for all its life, but no window.
#pragma once

#include <memory>

#include "viewer/camera.h"
#include "viewer/image.h"

namespace wriggle::viewer {

/// How a frame is to be drawn.
struct Shot {
  Camera camera{};
  int width = 1280;
  int height = 720;
  bool smooth_edges = true;  ///< Multisampling and round grains, both costly in software.
};

/// The side in metres of the ground's squares, to suit the camera: 1, 2 or 5 times a power of ten.
double grid_cell(const Camera& camera);

class Renderer {
 public:
  Renderer();
  ~Renderer();

  /// Call it for each new stage, with the frame at time 0.
  void load(const Stage& stage, const Frame& first);

  /// Draws the frame and `more` into a picture of its own, which it keeps until the next call.
  void draw(const Frame& frame, const Drawing& more, const Shot& shot);

  /// Returns when the picture is finished, so that drawing can be timed.
  static void wait();

  [[nodiscard]] Image read() const;

  /// Copies the picture, stretched, to a rectangle of the window. `y` counts from the bottom.
  void show(int x, int y, int width, int height) const;

 private:
  class Passes;
  std::unique_ptr<Passes> passes_;
};

}  // namespace wriggle::viewer
