#include "kinematics/figure/bone_names.h"

#include <algorithm>
#include <stdexcept>

#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle::figure {
namespace {

using Bones = std::span<const Rig::Bone>;

/// As in LeftFoot, lFoot, L_Foot, foot.L and rig:LeftFoot.
bool is_on(Side side, const std::string& name) {
  const std::string word = lowered(name.substr(name.rfind(':') + 1));
  const std::string letter = name_of(side).substr(0, 1);
  const auto has = [&](const std::string& part) { return word.find(part) != std::string::npos; };
  if (has("left") || has("right")) return has(name_of(side));
  return word.starts_with(letter) || word.ends_with("." + letter) || word.ends_with("_" + letter) ||
         has("_" + letter + "_") || has(" " + letter + " ");
}

bool mentions(const Rig::Bone& bone, const char* word) {
  return lowered(bone.name).find(word) != std::string::npos;
}

/// Bones that only share a limb's twist are passed over.
int joint_above(Bones bones, int bone) {
  do {
    bone = bone < 0 ? -1 : bones[bone].parent;
  } while (bone >= 0 && (mentions(bones[bone], "twist") || mentions(bones[bone], "roll") ||
                         bones[bone].name.ends_with(".001")));
  return bone;
}

int end_of_limb(Bones bones, Side side, const std::array<const char*, 2>& words) {
  for (int end = 0; end < std::ssize(bones); ++end) {
    if (is_on(side, bones[end].name) &&
        (mentions(bones[end], words[0]) || mentions(bones[end], words[1])) &&
        !mentions(bones[end], "ik_") && joint_above(bones, joint_above(bones, end)) >= 0) {
      return end;
    }
  }
  return -1;
}

int bone_called(Bones bones, const std::string& name) {
  const auto found = std::ranges::find(bones, name, &Rig::Bone::name);
  if (found != bones.end()) return static_cast<int>(found - bones.begin());
  std::vector<std::string> known;
  for (const Rig::Bone& bone : bones) known.push_back(bone.name);
  throw std::invalid_argument("it has no bone '" + name + "'. " + suggestion(name, known));
}

}  // namespace

PersonBones match_bones(Bones bones, const BoneNames& given) {
  PersonBones person{};
  std::string missing;
  for (const std::size_t first : {0, 3}) {
    for (const Side side : sides) {
      LimbBones& limb = (first == 0 ? person.legs : person.arms)[side];
      for (std::size_t i = 3; i-- > 0;) {
        const std::string& name = given[side][first + i];
        limb[i] = !name.empty() ? bone_called(bones, name)
                  : i < 2       ? joint_above(bones, limb[i + 1])
                  : first == 0  ? end_of_limb(bones, side, {"foot", "ankle"})
                                : end_of_limb(bones, side, {"hand", "wrist"});
        if (limb[i] >= 0) continue;
        missing +=
            (missing.empty() ? "a " : " or a ") + name_of(side) + " " + limb_words.at(first + i);
        break;
      }
    }
  }
  if (missing.empty()) return person;
  throw std::invalid_argument("no joint is called anything like " + missing +
                              ", so this cannot be fitted to a person");
}

Rig skeleton_of(const bvh::Motion& motion) {
  Rig rig;
  const std::vector<Pose> poses = motion.poses(0);
  for (const bvh::Joint& joint : motion.joints)
    rig.bones.push_back({joint.name, joint.parent, poses[rig.bones.size()]});
  return rig;
}

}  // namespace wriggle::figure
