// The one light that casts shadows.
#pragma once

#include <span>

#include "viewer/camera.h"
#include "viewer/gl.h"
#include "viewer/props.h"

namespace wriggle::viewer {

/// Its shadow map covers the camera's surroundings and scales with the camera's distance, so
/// shadows look equally soft at any size of scene.
class Sun {
 public:
  Sun();

  /// Draws the shadow map. `solids` are placed relative to the camera's target.
  void cast(std::span<const Solid> solids, const Camera& camera);

  /// Gives the program in use what it needs to receive the shadows.
  void shine_on(const gl::Program& program) const;

 private:
  gl::Program caster_;
  gl::Object map_{gl::Object::Kind::texture};
  gl::Object framebuffer_{gl::Object::Kind::framebuffer};

  double texel_ = 1;  ///< m
  Pose sun_from_world_;
  Vec3 scale_;
  Floats4 shadowed_{};
};

}  // namespace wriggle::viewer
