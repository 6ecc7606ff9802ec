// The plugins of this family.
#pragma once

#include <wriggle/plugin.h>

namespace wriggle::terrain {

void add_terrain(Registry& registry);
void add_ball_terrain(Registry& registry);
void add_masses(Registry& registry);
void add_elevation_reader(Registry& registry);

}  // namespace wriggle::terrain
