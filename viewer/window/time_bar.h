#pragma once

#include "viewer/player.h"
#include "viewer/window/widgets.h"

namespace wriggle::viewer {

/// Play, step and speed, and the timeline.
void show_time_bar(Player& player, const Area& area);

}  // namespace wriggle::viewer
