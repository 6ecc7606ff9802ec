#pragma once

#include "viewer/window/workbench.h"

namespace wriggle::viewer {

/// Starts and stops searches, and shows what the open result folder holds.
void show_search(Workbench& bench);

}  // namespace wriggle::viewer
