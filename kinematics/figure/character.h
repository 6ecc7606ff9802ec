// A rig of the user's own on the figure. The figure takes its proportions, and each of its bones is
// then fixed to one of the figure's frames.
#pragma once

#include "kinematics/figure/bone_names.h"

namespace wriggle::figure {

class Character {
 public:
  /// It may stand in any axes. With a `height` of NaN its lengths are metres. Throws
  /// std::invalid_argument.
  Character(Rig source, const BoneNames& names, double height);

  Rig rig;  ///< Upright, facing +x, with the middle of its hips at the origin.
  Proportions proportions;
  double stature = 0;  ///< m: the height of the figure whose shoulders are as high.

  /// The first bone that is fixed to a frame of the figure, or else to the nearest frame above it.
  [[nodiscard]] std::size_t bone_on(const Figure& figure, int frame) const;

  /// To a figure of that stature and those proportions.
  void bind(const Figure& figure);

  /// From the poses of the figure's frames.
  [[nodiscard]] std::vector<Pose> bone_poses(std::span<const Pose> frames) const;

 private:
  struct Binding {
    int frame = -1;
    Pose frame_from_rest{};
  };

  [[nodiscard]] Vec3 joint(int bone) const { return rig.bones[bone].rest.position; }
  void stand_up();
  void bind_limb(const LimbBones& bones, const std::array<int, 3>& frames, bool keeps_end);

  PersonBones person_;
  std::vector<Binding> bindings_;
};

/// What is exported: the character's rig if there is one, or else a bone named `MODEL.BODY` for
/// each frame that has shapes. The figure's shapes are on it unless a skin hides them.
Rig rig_of(const Figure& figure, const Character* character, const std::string& model);
std::vector<Pose> bone_poses_of(const Figure& figure, const Character* character,
                                std::span<const Pose> frames);

}  // namespace wriggle::figure
