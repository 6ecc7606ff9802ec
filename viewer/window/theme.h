// The look of the panels.
#pragma once

namespace wriggle::viewer {

/// Sets the current ImGui context's font, colours and spacing. `scale` is 1 on an ordinary screen.
void apply_theme(float scale);

}  // namespace wriggle::viewer
