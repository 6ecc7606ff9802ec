// Height fields as triangles.
#pragma once

#include <span>

#include "viewer/tessellate.h"

namespace wriggle::viewer {

/// m; the spacing at which a field's triangles show all of its surface.
double finest_spacing(const HeightField& field);

/// Whether that would be too many triangles to draw all over.
bool needs_detail(const HeightField& field);

/// Appends a field. One that needs it is drawn finely near `foci`, which are in its body's frame,
/// and ever more coarsely away from them.
void tessellate_landscape(const Part& part, std::span<const Vec3> foci, Triangles& out);

}  // namespace wriggle::viewer
