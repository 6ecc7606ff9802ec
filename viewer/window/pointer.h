#pragma once

#include <optional>
#include <vector>

#include "physics/mouse_joint.h"
#include "runner/watching/knobs.h"
#include "viewer/window/widgets.h"
#include "viewer/window/workbench.h"

namespace wriggle::viewer {

/// The mouse in the picture. It pulls bodies and drags handles, and otherwise moves the camera.
class Pointer {
 public:
  void update(Workbench& bench, const Area& picture);

  [[nodiscard]] bool busy() const { return held_ || handle_; }

  /// The pull, or the ghost of what is dragged or of what will come of it.
  void draw(const Workbench& bench, Drawing& drawing) const;

 private:
  void take_hold(Workbench& bench, const std::vector<Handle>& handles);
  void drag(Workbench& bench);
  void let_go(Workbench& bench);
  void select(Workbench& bench);
  void steer(Director& director) const;
  void mark(const std::vector<Handle>& handles, const SceneView* world) const;

  [[nodiscard]] Vec3 ray(ImVec2 mouse) const;
  [[nodiscard]] std::optional<ImVec2> on_screen(const Vec3& point) const;
  [[nodiscard]] bool near_mouse(const Vec3& point) const;

  Area picture_;
  Camera camera_;

  std::optional<Workbench::Selection> clicked_;  ///< What was under the mouse as it went down.
  bool clicking_ = false;
  std::optional<Grab> held_;
  std::optional<Handle> handle_;
  int stage_number_ = 0;
  Vec3 grip_;   ///< Where it was taken hold of.
  Vec3 shift_;  ///< How far that has been dragged.
  std::optional<Ghost> ghost_;
  std::vector<Frame> future_;
};

}  // namespace wriggle::viewer
