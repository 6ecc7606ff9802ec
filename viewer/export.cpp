// Plays a motion into a glTF file.
#include <algorithm>
#include <map>

#include "runner/error.h"
#include "runner/files.h"
#include "runner/host.h"
#include "viewer/bounds.h"
#include "viewer/gltf_file.h"
#include "viewer/viewer.h"

namespace wriggle {
namespace viewer {
namespace {

constexpr double most_points = 1e8;

/// By the place of their models' shares in a frame.
using Rigs = std::map<std::size_t, Rig>;

Rigs rigs_of(const Motion& motion) {
  Rigs rigs;
  const Frame frame = motion.frame();
  for (std::size_t i = 0; i < frame.shares.size(); ++i) {
    if (!frame.shares[i].bones.empty()) rigs[i] = motion.rig(frame.shares[i].model);
  }
  return rigs;
}

/// Each is the step nearest to its time. A skin that only follows its bones is emptied.
std::vector<Frame> frames_of(Motion& motion, const Rigs& rigs, double fps) {
  std::vector<Frame> frames;
  double points = 0;
  for (double time = 0; time <= motion.duration() + 1e-9;
       time = static_cast<double>(frames.size()) / fps) {
    while (!motion.finished() && motion.time() + motion.period() / 2 < time) motion.step();
    if (time > motion.time() + motion.period()) break;
    Frame& frame = frames.emplace_back(motion.frame());
    frame.time = time;
    frame.drawing.lines = {};
    for (const auto& [share, rig] : rigs) {
      if (!rig.bulges && !rig.influences.empty())
        frame.drawing.skins[frame.shares[share].first_skin] = {};
    }
    points += static_cast<double>(2 * frame.poses.size() + 2 * frame.drawing.balls.size() + 8);
    for (const Drawing::Skin& skin : frame.drawing.skins)
      points += static_cast<double>(skin.mesh.vertices.size());
    if (points > most_points)
      throw Error("this is too much to export; give a lower --fps or a shorter duration");
  }
  return frames;
}

void add_bodies(const Stage& stage, const std::vector<Frame>& frames, GltfFile& file) {
  Bounds reach;
  for (const Frame& frame : frames) {
    for (const Pose& pose : frame.poses) reach.add(pose.position, 2);
  }
  const double side = 2 * (norm(reach.centre()) + reach.radius());
  for (std::size_t i = 0; i < stage.bodies.size(); ++i) {
    const BodyInfo& body = stage.bodies[i];
    const auto rigs_it = [&](const Frame::Share& share) {
      return share.model == body.model && !share.bones.empty();
    };
    if (std::ranges::any_of(frames[0].shares, rigs_it)) continue;
    Triangles triangles;
    for (Part part : body.parts) {
      // A plane becomes a thin slab under all that happens.
      if (part.shape.kind == Shape::Kind::plane) {
        part.shape = {.kind = Shape::Kind::box, .size = {side, side, side / 1000}};
        part.body_from_part = part.body_from_part * Pose{{0, 0, -side / 2000}};
      }
      tessellate(part, {.sides = sides_for(stage.bodies.size()), .marked = body.moves}, triangles);
    }
    if (triangles.indices.empty()) continue;
    std::vector<Pose> poses;
    poses.reserve(frames.size());
    for (const Frame& frame : frames) poses.push_back(frame.poses[i]);
    const std::string name = body.name.empty() ? body.model : body.model + "." + body.name;
    file.add_node(name, file.add_mesh(name, triangles), poses);
  }
}

/// `MODEL.skin`, or `MODEL.skin.N` if the model draws several. In a recording it is `skin.N`.
std::string name_in(const Frame& frame, const std::string& kind, std::size_t index,
                    std::size_t Frame::Share::* first, std::size_t Frame::Share::* end) {
  for (const Frame::Share& share : frame.shares) {
    if (index < share.*first || index >= share.*end) continue;
    return share.model + "." + kind +
           (share.*end - share.*first > 1 ? "." + std::to_string(index - share.*first) : "");
  }
  return kind + "." + std::to_string(index);
}

/// What the rest shape needs added, for the bones to take each vertex to where it is drawn.
std::vector<Floats3> bulges_in(const Frame& frame, const Frame::Share& share, const Rig& rig) {
  const std::vector<Pose> motions = rig.motions(share.bones);
  std::vector<Floats3> offsets;
  for (const Vec3& drawn : frame.drawing.skins[share.first_skin].mesh.vertices) {
    const std::size_t i = offsets.size();
    const Vec3& rest = rig.skin.mesh.vertices[i];
    const Vec3 moved = rig.moved(i, rest, motions);
    const auto column = [&](const Vec3& axis) {
      return rig.moved(i, rest + axis, motions) - moved;
    };
    const Vec3 x = column({1, 0, 0});
    const Vec3 y = column({0, 1, 0});
    const Vec3 z = column({0, 0, 1});
    const Vec3 miss = drawn - moved;
    offsets.push_back(
        floats(Vec3{dot(miss, cross(y, z)), dot(miss, cross(z, x)), dot(miss, cross(x, y))} /
               dot(x, cross(y, z))));
  }
  return offsets;
}

void add_rig(std::size_t share, const Rig& rig, const std::vector<Frame>& frames, GltfFile& file) {
  Triangles triangles;
  tessellate(rig.skin, {}, triangles);
  std::vector<Rig::Influence> influences = rig.influences;
  for (std::size_t bone = 0; bone < rig.bones.size(); ++bone) {
    for (const Part& part : rig.bones[bone].parts)
      tessellate(Part{part.shape, rig.bones[bone].rest * part.body_from_part, part.colour}, {},
                 triangles);
    influences.resize(triangles.vertices.size(), {{static_cast<std::uint16_t>(bone)}, {1}});
  }
  std::vector<std::vector<Pose>> poses;
  std::vector<std::vector<Floats3>> offsets;
  for (const Frame& frame : frames) {
    poses.push_back(frame.shares[share].bones);
    if (rig.bulges) offsets.push_back(bulges_in(frame, frame.shares[share], rig));
  }
  const std::string& name = frames[0].shares[share].model;
  file.add_armature(name, rig, file.add_mesh(name, triangles, offsets, influences), poses);
}

/// A skin that moves gets a morph target for each frame.
void add_skin(std::size_t index, const std::vector<Frame>& frames, GltfFile& file) {
  const Drawing::Skin& first = frames[0].drawing.skins[index];
  const std::vector<Vec3>& rest = first.mesh.vertices;
  const std::string name =
      name_in(frames[0], "skin", index, &Frame::Share::first_skin, &Frame::Share::end_skin);
  std::vector<std::vector<Floats3>> offsets;
  bool moves = false;
  for (const Frame& frame : frames) {
    const std::vector<Drawing::Skin>& skins = frame.drawing.skins;
    if (index >= skins.size() || skins[index].mesh.vertices.size() != rest.size()) {
      warn(name + " changes its number of vertices, so it is exported as it is at the start");
      moves = false;
      break;
    }
    moves |= skins[index].mesh.vertices != rest;
    offsets.emplace_back(rest.size());
    std::ranges::transform(skins[index].mesh.vertices, rest, offsets.back().begin(),
                           [](const Vec3& now, const Vec3& then) { return floats(now - then); });
  }
  if (!moves) offsets.clear();
  Triangles triangles;
  tessellate(first, {}, triangles);
  if (!triangles.indices.empty())
    file.add_node(name, file.add_mesh(name, triangles, offsets), {Pose{}});
}

/// A ball keeps its first colour, and has no size in a frame that lacks it.
void add_balls(const std::vector<Frame>& frames, GltfFile& file) {
  std::map<Floats4, int> meshes;
  for (std::size_t i = 0;; ++i) {
    const auto has = [&](const Frame& frame) { return i < frame.drawing.balls.size(); };
    const auto first = std::ranges::find_if(frames, has);
    if (first == frames.end()) return;
    const Drawing::Ball& born = first->drawing.balls[i];
    const auto [mesh, fresh] = meshes.try_emplace(linear(born.colour));
    if (fresh) {
      Triangles triangles;
      tessellate(Part{{.radius = 1}, {}, born.colour}, {.sides = 12}, triangles);
      mesh->second = file.add_mesh("ball", triangles);
    }
    std::vector<Pose> poses;
    std::vector<double> radii;
    for (const Frame& frame : frames) {
      poses.push_back({(has(frame) ? frame.drawing.balls[i] : born).centre});
      radii.push_back(has(frame) ? frame.drawing.balls[i].radius : 0);
    }
    file.add_node(name_in(*first, "ball", i, &Frame::Share::first_ball, &Frame::Share::end_ball),
                  mesh->second, poses, radii);
  }
}

}  // namespace
}  // namespace viewer

Rendered export_gltf(Motion& motion, const std::filesystem::path& out, double fps) {
  AtomicFile target(out);
  if (motion.time() > 0) motion.reset();
  const viewer::Rigs rigs = viewer::rigs_of(motion);
  const std::vector<Frame> frames = viewer::frames_of(motion, rigs, fps);
  std::vector<float> times;
  times.reserve(frames.size());
  for (const Frame& frame : frames) times.push_back(static_cast<float>(frame.time));

  viewer::GltfFile file(times);
  viewer::add_bodies(motion.stage(), frames, file);
  std::vector<bool> bound(frames[0].drawing.skins.size());
  for (const auto& [share, rig] : rigs) {
    viewer::add_rig(share, rig, frames, file);
    if (!rig.influences.empty()) bound[frames[0].shares[share].first_skin] = true;
  }
  for (std::size_t i = 0; i < bound.size(); ++i) {
    if (!bound[i]) viewer::add_skin(i, frames, file);
  }
  viewer::add_balls(frames, file);
  target.append(file.bytes());
  target.commit();
  return {static_cast<int>(frames.size()), frames.back().time};
}

}  // namespace wriggle
