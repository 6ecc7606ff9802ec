#include "kinematics/figure/character.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace wriggle::figure {
namespace {

/// The least rotation that points a direction straight down.
Quat turning_down(const Vec3& way) {
  const Vec3 unit = normalized(way);
  return normalized(Quat{-unit.y, unit.x, 0, 1 + 1e-12 - unit.z});
}

}  // namespace

Character::Character(Rig source, const BoneNames& names, double height)
    : rig(std::move(source)), person_(match_bones(rig.bones, names)) {
  stand_up();
  const auto mean = [](const auto& of) { return (of(left) + of(right)) / 2; };
  const auto length = [&](const std::array<LimbBones, 2>& limbs, int i) {
    return mean([&](Side side) { return norm(joint(limbs[side][i + 1]) - joint(limbs[side][i])); });
  };
  const Vec3 shoulders = mean([&](Side side) { return joint(person_.arms[side][0]); });
  const double leg = length(person_.legs, 0) + length(person_.legs, 1);
  const double ankles = mean([&](Side side) { return joint(person_.legs[side][2]).z; });
  const std::vector<Vec3>& vertices = rig.skin.mesh.vertices;
  const double sole =
      vertices.empty() ? ankles - leg * 0.08 / 0.85 : std::ranges::min(vertices, {}, &Vec3::z).z;
  const double ankle = std::clamp(ankles - sole, 0.04 * leg, 0.25 * leg);

  // In the lengths of a figure of 1.75 m, whose shoulders are at 1.43 m.
  const double unit = (ankle + leg + shoulders.z) / 1.43;
  const auto apart = [&](const std::array<LimbBones, 2>& limbs) {
    return (joint(limbs[left][0]).y - joint(limbs[right][0]).y) / 2;
  };
  proportions = {.thigh = length(person_.legs, 0) / unit / 0.43,
                 .shin = length(person_.legs, 1) / unit / 0.42,
                 .ankle = ankle / unit / 0.08,
                 .hips = apart(person_.legs) / unit / 0.09,
                 .trunk = shoulders.z / unit / 0.5,
                 .shoulders = (apart(person_.arms) / unit - 0.02) / 0.175,
                 .upper_arm = length(person_.arms, 0) / unit / 0.3,
                 .forearm = length(person_.arms, 1) / unit / 0.26,
                 .shoulders_ahead = shoulders.x / unit};
  for (const auto& [name, ratio] : {std::pair("thighs", proportions.thigh),
                                    {"shins", proportions.shin},
                                    {"hips", proportions.hips},
                                    {"trunk", proportions.trunk},
                                    {"shoulders", proportions.shoulders},
                                    {"upper arms", proportions.upper_arm},
                                    {"forearms", proportions.forearm}}) {
    if (ratio > 0.2 && ratio < 3) continue;
    throw std::invalid_argument(fmt::format(
        "its {} would measure {:.2g} of a person's, so its bones are not matched rightly", name,
        ratio));
  }

  const double tall =
      vertices.empty() ? 1.75 * unit : std::ranges::max(vertices, {}, &Vec3::z).z - sole;
  if (std::isnan(height) && !(tall >= 0.3 && tall <= 5))
    throw std::invalid_argument(
        fmt::format("it is {:.4g} units tall, which cannot be metres; give a 'height'", tall));
  const double factor = given_or(height, tall) / tall;
  stature = 1.75 * unit * factor;
  for (Rig::Bone& bone : rig.bones) bone.rest.position = factor * bone.rest.position;
  for (Vec3& vertex : rig.skin.mesh.vertices) vertex = factor * vertex;
}

void Character::stand_up() {
  const Vec3 hips = 0.5 * (joint(person_.legs[left][0]) + joint(person_.legs[right][0]));
  const Vec3 spine = 0.5 * (joint(person_.arms[left][0]) + joint(person_.arms[right][0])) - hips;
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int i) { return std::abs(spine[i]); });
  Vec3 up;
  up[axis] = std::copysign(1, spine[axis]);
  const Pose upright =
      inverse(Pose{hips, facing(cross(joint(person_.legs[left][0]) - hips, up), up)});
  for (Rig::Bone& bone : rig.bones) bone.rest = upright * bone.rest;
  for (Vec3& vertex : rig.skin.mesh.vertices) vertex = upright * vertex;
}

// The figure's limbs hang straight down at rest, and the rig's may be stretched out or bent.
void Character::bind_limb(const LimbBones& bones, const std::array<int, 3>& frames,
                          bool keeps_end) {
  Quat turn;
  for (std::size_t i = 0; i < 3; ++i) {
    if (i < 2) turn = turning_down(turn * (joint(bones[i + 1]) - joint(bones[i]))) * turn;
    bindings_[bones[i]] = {frames[i],
                           Pose{{}, i == 2 && keeps_end ? Quat{} : turn} * Pose{-joint(bones[i])}};
  }
}

void Character::bind(const Figure& figure) {
  const std::vector<Pose> zero = figure.tree.poses(Posture(at::count));
  const auto on_trunk = [&](int frame) { return Binding{frame, inverse(zero[frame])}; };
  bindings_.assign(rig.bones.size(), {});
  std::array<std::vector<bool>, 2> bears_arm;
  for (const Side side : sides) {
    const Figure::Arm& arm = figure.arms[side];
    const Figure::Leg& leg = figure.legs[side];
    bind_limb(person_.arms[side], {arm.upper, arm.fore, arm.hand}, false);
    bind_limb(person_.legs[side], {leg.thigh, leg.shin, leg.foot}, true);
    bears_arm[side].resize(rig.bones.size());
    for (int bone = person_.arms[side][0]; (bone = rig.bones[bone].parent) >= 0;)
      bears_arm[side][bone] = true;
    for (int bone = person_.legs[side][0]; (bone = rig.bones[bone].parent) >= 0;)
      bindings_[bone] = on_trunk(figure.pelvis);
  }
  // A bone of the trunk goes with the highest joint that is not above it. Any other goes with its
  // parent.
  for (std::size_t bone = 0; bone < bindings_.size(); ++bone) {
    Binding& binding = bindings_[bone];
    if (binding.frame >= 0) continue;
    binding =
        rig.bones[bone].parent < 0 ? on_trunk(figure.pelvis) : bindings_[rig.bones[bone].parent];
    if (bears_arm[left][bone] != bears_arm[right][bone])
      binding = on_trunk(figure.arms[bears_arm[left][bone] ? left : right].clavicle);
    const int highest = bears_arm[left][bone] ? figure.chest : figure.head;
    while (binding.frame < highest && rig.bones[bone].rest.position.z >
                                          zero[binding.frame + 1].position.z - 0.05 * figure.scale)
      binding = on_trunk(binding.frame + 1);
  }
}

std::vector<Pose> Character::bone_poses(std::span<const Pose> frames) const {
  std::vector<Pose> poses;
  poses.reserve(bindings_.size());
  for (const auto& [frame, frame_from_rest] : bindings_)
    poses.push_back(frames[frame] * frame_from_rest * rig.bones[poses.size()].rest);
  return poses;
}

std::size_t Character::bone_on(const Figure& figure, int frame) const {
  const auto found = std::ranges::find(bindings_, frame, &Binding::frame);
  if (found != bindings_.end() || frame < 0)
    return found == bindings_.end() ? 0 : found - bindings_.begin();
  return bone_on(figure, figure.tree.frames[frame].parent);
}

Rig rig_of(const Figure& figure, const Character* character, const std::string& model) {
  const std::vector<Pose> zero = figure.tree.poses(Posture(at::count));
  const std::vector<Pose> rests = bone_poses_of(figure, character, zero);
  Rig rig = character != nullptr ? character->rig : Rig{};
  std::vector<int> bones(zero.size(), -1);
  for (int frame = figure.pelvis; frame < std::ssize(zero); ++frame) {
    const Figure::Segment& segment = figure.segments[frame];
    bones[frame] = bones[figure.tree.frames[frame].parent];
    const bool tool = std::ranges::count(figure.arms, frame, &Figure::Arm::tool) > 0;
    if (segment.parts.empty() || (!rig.influences.empty() && !tool)) continue;
    if (character == nullptr)
      rig.bones.push_back(
          {model + "." + figure.tree.frames[frame].name, bones[frame], zero[frame]});
    const std::size_t bone =
        character != nullptr ? character->bone_on(figure, frame) : rig.bones.size() - 1;
    bones[frame] = static_cast<int>(bone);
    for (const std::vector<Part>* list : {&segment.parts, &segment.looks}) {
      for (const Part& part : *list)
        rig.bones[bone].parts.push_back(
            {part.shape, inverse(rests[bone]) * zero[frame] * part.body_from_part, part.colour});
    }
  }
  for (Rig::Bone& bone : rig.bones) {
    if (bone.name.empty() && bone.parent >= 0) bone.name = rig.bones[bone.parent].name + "_end";
  }
  return rig;
}

std::vector<Pose> bone_poses_of(const Figure& figure, const Character* character,
                                std::span<const Pose> frames) {
  if (character != nullptr) return character->bone_poses(frames);
  std::vector<Pose> poses;
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    if (!figure.segments[frame].parts.empty()) poses.push_back(frames[frame]);
  }
  return poses;
}

}  // namespace wriggle::figure
