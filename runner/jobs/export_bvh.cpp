#include <algorithm>

#include "formats/bvh.h"
#include "runner/error.h"
#include "runner/files.h"
#include "runner/jobs/export.h"
#include "runner/output/stored.h"

namespace wriggle {
namespace {

constexpr double most_frames = 1e6;

Vec3 y_up(const Vec3& v) { return {v.y, v.z, v.x}; }
Pose y_up(const Pose& pose) {
  const Quat& q = pose.orientation;
  return {y_up(pose.position), {q.y, q.z, q.x, q.w}};
}

/// Degrees about y, then z, then x: the way round that is nearest to those of the frame before.
Vec3 angles_of(const Quat& turn, const Vec3& before) {
  const Vec3 x = turn * Vec3{1, 0, 0};
  const double about_y = std::atan2(-x.z, x.x);
  const double about_z = std::atan2(x.y, std::hypot(x.x, x.z));
  const Quat rest = inverse(rotation({0, 1, 0}, about_y) * rotation({0, 0, 1}, about_z)) * turn;
  const double about_x = 2 * std::atan2(rest.x, rest.w);
  std::array ways{Vec3{about_y, about_z, about_x}, Vec3{about_y + pi, pi - about_z, about_x + pi}};
  for (Vec3& way : ways) {
    for (int i = 0; i < 3; ++i)
      way[i] = before[i] + std::remainder(way[i] * 180 / pi - before[i], 360);
  }
  return std::ranges::min(ways, {}, [&](const Vec3& way) { return norm(way - before); });
}

struct Bone {
  std::size_t body;
  int parent;  ///< Among the bones.
};

/// Depth first. Bodies without a shape only join others, and are left out.
void add_bones(const Stage& stage, std::size_t body, int parent, std::vector<Bone>& bones) {
  const BodyInfo& info = stage.bodies[body];
  if (!info.parts.empty()) {
    bones.push_back({body, parent});
    parent = static_cast<int>(bones.size()) - 1;
  }
  for (std::size_t i = body + 1; i < stage.bodies.size(); ++i) {
    if (stage.bodies[i].model == info.model && stage.bodies[i].parent == info.name)
      add_bones(stage, i, parent, bones);
  }
}

std::vector<Bone> largest_skeleton(const Stage& stage) {
  std::vector<Bone> largest;
  for (std::size_t i = 0; i < stage.bodies.size(); ++i) {
    std::vector<Bone> bones;
    if (stage.bodies[i].parent.empty()) add_bones(stage, i, -1, bones);
    if (bones.size() > largest.size()) largest = std::move(bones);
  }
  if (largest.size() < 2)
    throw Error("BVH holds a skeleton, and nothing here has joints; export a .glb");
  return largest;
}

/// For each bone, its pose on its parent in each frame. Frames fall on the nearest step.
std::vector<std::vector<Pose>> tracks_of(Motion& motion, const std::vector<Bone>& bones,
                                         double fps) {
  std::vector<std::vector<Pose>> tracks(bones.size());
  for (int index = 0; index <= motion.duration() * fps + 1e-6; ++index) {
    while (motion.time() < index / fps - motion.period() / 2 && !motion.finished()) motion.step();
    const std::vector<Pose> poses = motion.frame().poses;
    for (std::size_t i = 0; const auto& [body, parent] : bones) {
      tracks[i++].push_back(
          y_up(parent < 0 ? poses[body] : inverse(poses[bones[parent].body]) * poses[body]));
    }
  }
  return tracks;
}

}  // namespace

int export_bvh(Motion& motion, const std::filesystem::path& out, double fps) {
  if (motion.duration() * fps > most_frames)
    throw Error("that is more than a million frames; lower --fps");
  check_replaceable(out, "HIERARCHY");
  const Stage& stage = motion.stage();
  const std::vector<Bone> bones = largest_skeleton(stage);
  const std::vector<std::vector<Pose>> tracks = tracks_of(motion, bones, fps);

  bvh::Motion file{.frames = tracks[0].size(), .frame_time = 1 / fps};
  std::vector<int> joints;
  for (std::size_t i = 0; i < bones.size(); ++i) {
    const BodyInfo& body = stage.bodies[bones[i].body];
    const bool root = bones[i].parent < 0;
    bvh::Joint joint{body.name, root ? -1 : joints[bones[i].parent],
                     root ? Vec3{} : tracks[i][0].position};
    std::ranges::replace_if(
        joint.name, [](unsigned char c) { return c <= ' ' || c == '{' || c == '}'; }, '_');
    // A recording's poses are rounded, so a joint has to stray by a millimetre to count as sliding.
    if (root || std::ranges::any_of(tracks[i], [&](const Pose& pose) {
          return norm(pose.position - joint.offset) > 1e-3;
        })) {
      joint.channels = {{false, 0}, {false, 1}, {false, 2}};
    }
    joint.channels.insert(joint.channels.end(), {{true, 1}, {true, 2}, {true, 0}});
    joints.push_back(static_cast<int>(file.joints.size()));
    file.joints.push_back(std::move(joint));
    if (i + 1 < bones.size() && bones[i + 1].parent == static_cast<int>(i)) continue;
    file.joints.push_back(
        {.parent = joints.back(), .offset = y_up(2 * body.parts[0].body_from_part.position)});
  }

  std::vector<Vec3> angles(bones.size());
  for (std::size_t frame = 0; frame < file.frames; ++frame) {
    for (std::size_t i = 0; i < bones.size(); ++i) {
      const auto& [at, turn] = tracks[i][frame];
      angles[i] = angles_of(turn, angles[i]);
      if (file.joints[joints[i]].channels.size() > 3)
        file.values.insert(file.values.end(), {at.x, at.y, at.z});
      file.values.insert(file.values.end(), {angles[i].x, angles[i].y, angles[i].z});
    }
  }
  write_file(out, bvh::to_text(file));
  return static_cast<int>(file.frames);
}

}  // namespace wriggle
