#pragma once

#include <wriggle/plugin.h>

namespace wriggle::humanoid {

void add_humanoid(Registry& registry);
void add_smart_object(Registry& registry);
void add_bvh_reader(Registry& registry);

}  // namespace wriggle::humanoid
