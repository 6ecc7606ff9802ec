#pragma once

#include "runner/scene/scene.h"

namespace wriggle {

/// `scene.written` with each setting under `draw` replaced by its value for the scene's seed and
/// trial. A setting's value does not depend on which others are drawn. Throws `Error`.
Value drawn(const Scene& scene);

}  // namespace wriggle
