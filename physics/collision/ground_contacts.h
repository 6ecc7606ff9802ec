// Where a convex shape comes near a height field: at its corners, and wherever the gap has a local
// minimum along one of its edges or rims or over a ball. Normals are those of the smooth surface,
// so nothing catches on the edge of a cell. The field is solid below, so nothing falls through it.
#pragma once

#include <wriggle/shape.h>

#include <vector>

namespace wriggle {

class HeightSurface;

/// In the field's frame.
struct GroundContact {
  Vec3 point;  ///< On the shape.
  Vec3 normal;
  double distance;
};

/// Appends those within `margin`. `travel` is how far the shape is about to move, which lets a fast
/// one see a cliff coming.
void touch_ground(const Shape& shape, const Vec3& half_extents, const Pose& field_from_shape,
                  const Vec3& travel, HeightSurface& surface, double margin,
                  std::vector<GroundContact>& found);

}  // namespace wriggle
