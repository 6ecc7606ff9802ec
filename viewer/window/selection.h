#pragma once

#include "viewer/window/plots.h"

namespace wriggle::viewer {

/// The body that has been clicked, if any: its mass, pose, contacts and channels.
void show_selection(Workbench& bench, Plots& plots);

}  // namespace wriggle::viewer
