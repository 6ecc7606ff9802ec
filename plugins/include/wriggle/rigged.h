// A skeleton with a skin, as animators know it.
#pragma once

#include <wriggle/shape.h>

#include <cstdint>
#include <span>
#include <string>

namespace wriggle {

struct Rig {
  struct Bone {
    std::string name{};
    int parent = -1;            ///< An earlier bone.
    Pose rest{};                ///< In the frame of the skin.
    std::vector<Part> parts{};  ///< Rigid shapes, in its own frame.
  };
  /// The weights add up to 1.
  struct Influence {
    std::array<std::uint16_t, 4> bones{};
    std::array<float, 4> weights{};
  };

  std::vector<Bone> bones{};
  Drawing::Skin skin{};
  std::vector<Influence> influences{};  ///< For each vertex of the skin.
  bool bulges = false;  ///< Whether the skin that is drawn does more than follow the bones.

  /// For each bone, what takes a point from its rest to its place under `poses`.
  [[nodiscard]] std::vector<Pose> motions(std::span<const Pose> poses) const {
    std::vector<Pose> all;
    all.reserve(bones.size());
    for (const Bone& bone : bones) all.push_back(poses[all.size()] * inverse(bone.rest));
    return all;
  }

  /// Linear blend skinning of a point that is bound like that vertex.
  [[nodiscard]] Vec3 moved(std::size_t vertex, const Vec3& point, std::span<const Pose> by) const {
    const auto& [own, weights] = influences[vertex];
    Vec3 sum;
    for (std::size_t k = 0; k < 4 && weights[k] > 0; ++k) sum += weights[k] * (by[own[k]] * point);
    return sum;
  }
};

/// A model that `export` writes as an armature, in place of its bodies and of the skin that it
/// draws.
class Rigged {
 public:
  virtual ~Rigged() = default;

  [[nodiscard]] virtual Rig rig() const = 0;
  [[nodiscard]] virtual std::vector<Pose> bone_poses() const = 0;  ///< In the world, now.
};

}  // namespace wriggle
