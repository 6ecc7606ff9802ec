// What the window can draw over a scene.
#pragma once

#include <functional>
#include <vector>

#include "physics/engine.h"
#include "runner/motion.h"

namespace wriggle::viewer {

// `size` is that of a mark, in metres.
void draw_contacts(std::span<const Touch> touches, double size, Drawing& drawing);
/// The strongest is 25 marks long.
void draw_forces(std::span<const Touch> touches, double size, Drawing& drawing);
/// For each actor, its centre of mass, a plumb line, and the outline of what it stands on.
void draw_balance(const Stage& stage, const Frame& frame, std::span<const Touch> touches,
                  double size, Drawing& drawing);

/// The convex hull in x and y, counter-clockwise.
std::vector<Vec3> outline_of(std::vector<Vec3> points);

/// Some bodies of a stage, to be drawn translucent.
class Ghost {
 public:
  Ghost(const Stage& stage, const std::function<bool(const BodyInfo&)>& wanted);

  /// With the frame's skins too, unless it is shifted.
  void draw(const Frame& frame, const Colour& colour, Drawing& drawing,
            const Vec3& shift = {}) const;

 private:
  std::vector<std::pair<std::size_t, Mesh>> bodies_;
};

}  // namespace wriggle::viewer
