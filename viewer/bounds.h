// How much room things take.
#pragma once

#include <array>
#include <vector>

#include "runner/motion.h"

namespace wriggle::viewer {

/// A box along the axes; empty until a point is added.
struct Bounds {
  Vec3 low{unlimited, unlimited, unlimited};
  Vec3 high{-unlimited, -unlimited, -unlimited};

  /// Takes in a ball. One that is not finite is left out, so a diverged body spoils nothing.
  void add(const Vec3& centre, double margin = 0);
  void add(const Bounds& other, const Pose& this_from_other = {});

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] Vec3 centre() const { return 0.5 * (low + high); }
  [[nodiscard]] double radius() const { return norm(high - low) / 2; }
  [[nodiscard]] std::array<Vec3, 8> corners() const;
};

/// Only what is opaque casts a shadow.
inline bool opaque(const Colour& colour) { return colour.alpha > 0.99F; }

/// False for a skin that is translucent all over, such as water.
bool opaque(const Drawing::Skin& skin);

/// In the body's own frame, without its planes.
Bounds bounds_of(const BodyInfo& body);
Bounds bounds_of(const Mesh& mesh);

}  // namespace wriggle::viewer
