#pragma once

#include <imgui.h>
#include <wriggle/parameters.h>

#include "runner/output/plot.h"

namespace wriggle::viewer {

/// Curves with axes and a key, from 0 to `last` along x, and with a line at `mark`.
void chart(const std::vector<Curve>& curves, ImVec2 size, double last, const char* x_unit,
           double mark = automatic);

}  // namespace wriggle::viewer
