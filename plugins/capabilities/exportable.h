// What a built-in model offers `export`. It is private.
#pragma once

#include <wriggle/scene_view.h>

namespace wriggle {

/// A body that can write itself for MuJoCo.
class Exportable {
 public:
  struct Text {
    std::string content;
    std::vector<std::string> warnings;  ///< What MJCF has no words for.
  };

  virtual ~Exportable() = default;

  /// As it stands now, with the scenery around it. `dt` is the world's step.
  [[nodiscard]] virtual Text as_mjcf(const SceneView& scene, double dt) const = 0;
};

}  // namespace wriggle
