// Finds a person's limbs in a skeleton, by what its bones are called.
#pragma once

#include <wriggle/rigged.h>

#include "formats/bvh.h"
#include "kinematics/figure/figure.h"

namespace wriggle::figure {

/// Thigh, shin and foot; or upper arm, forearm and hand.
using LimbBones = std::array<int, 3>;

struct PersonBones {
  std::array<LimbBones, 2> legs;
  std::array<LimbBones, 2> arms;
};

inline constexpr std::array limb_words{"thigh", "shin", "foot", "upper_arm", "forearm", "hand"};

/// By side and by `limb_words`, the names that a scene gives. Empty ones are left to be found.
using BoneNames = std::array<std::array<std::string, 6>, 2>;

/// Feet and hands are found by their names, and the other bones above them. Throws
/// std::invalid_argument, which names all that are missing.
PersonBones match_bones(std::span<const Rig::Bone> bones, const BoneNames& given = {});

/// Its joints as they are in its first frame, with no skin. An End Site has no name.
Rig skeleton_of(const bvh::Motion& motion);

}  // namespace wriggle::figure
