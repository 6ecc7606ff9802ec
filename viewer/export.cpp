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

/// Each is the step nearest to its time.
std::vector<Frame> frames_of(Motion& motion, double fps) {
  if (motion.time() > 0) motion.reset();
  std::vector<Frame> frames;
  double points = 0;
  for (double time = 0; time <= motion.duration() + 1e-9;
       time = static_cast<double>(frames.size()) / fps) {
    while (!motion.finished() && motion.time() + motion.period() / 2 < time) motion.step();
    if (time > motion.time() + motion.period()) break;
    Frame& frame = frames.emplace_back(motion.frame());
    frame.time = time;
    frame.drawing.lines = {};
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

/// A skin that moves gets a morph target for each frame.
void add_skin(std::size_t index, const std::vector<Frame>& frames, GltfFile& file) {
  const Drawing::Skin& first = frames[0].drawing.skins[index];
  const std::vector<Vec3>& rest = first.mesh.vertices;
  const std::string name = "skin." + std::to_string(index);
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
    file.add_node("ball." + std::to_string(i), mesh->second, poses, radii);
  }
}

}  // namespace
}  // namespace viewer

Rendered export_gltf(Motion& motion, const std::filesystem::path& out, double fps) {
  AtomicFile target(out);
  const std::vector<Frame> frames = viewer::frames_of(motion, fps);
  std::vector<float> times;
  times.reserve(frames.size());
  for (const Frame& frame : frames) times.push_back(static_cast<float>(frame.time));

  viewer::GltfFile file(times);
  viewer::add_bodies(motion.stage(), frames, file);
  for (std::size_t i = 0; i < frames[0].drawing.skins.size(); ++i)
    viewer::add_skin(i, frames, file);
  viewer::add_balls(frames, file);
  target.append(file.bytes());
  target.commit();
  return {static_cast<int>(frames.size()), frames.back().time};
}

}  // namespace wriggle
