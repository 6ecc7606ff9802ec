#include "viewer/overlays.h"

#include <algorithm>

#include "viewer/bounds.h"
#include "viewer/tessellate.h"

namespace wriggle::viewer {
namespace {

constexpr Colour contact_colour{0.95F, 0.6F, 0.05F};
constexpr Colour force_colour{0.85F, 0.12F, 0.3F};
constexpr Colour balance_colour{0.1F, 0.3F, 0.85F};

}  // namespace

void draw_contacts(std::span<const Touch> touches, double size, Drawing& drawing) {
  for (const Touch& touch : touches) drawing.balls.push_back({touch.point, size, contact_colour});
}

void draw_forces(std::span<const Touch> touches, double size, Drawing& drawing) {
  double strongest = 0;
  for (const Touch& touch : touches) strongest = std::max(strongest, norm(touch.force));
  for (const Touch& touch : touches) {
    const double scale = (touch.a->info().moves ? 25 : -25) * size / strongest;
    drawing.lines.push_back({touch.point, touch.point + scale * touch.force, force_colour});
  }
}

// Andrew's monotone chain.
std::vector<Vec3> outline_of(std::vector<Vec3> points) {
  if (points.size() < 2) return points;
  std::ranges::sort(points, {}, [](const Vec3& p) { return std::pair(p.x, p.y); });
  std::vector<Vec3> hull;
  for (int half = 0; half < 2; ++half, std::ranges::reverse(points)) {
    const std::size_t first = hull.size();
    for (const Vec3& point : points) {
      while (hull.size() >= first + 2 &&
             cross(hull.back() - hull[hull.size() - 2], point - hull.back()).z <= 0) {
        hull.pop_back();
      }
      hull.push_back(point);
    }
    hull.pop_back();
  }
  return hull;
}

void draw_balance(const Stage& stage, const Frame& frame, std::span<const Touch> touches,
                  double size, Drawing& drawing) {
  for (std::size_t i = 0; i < stage.actors.size(); ++i) {
    std::vector<Vec3> feet;
    for (const Touch& touch : touches) {
      const bool first = touch.a->info().model == stage.actors[i];
      const bool second = touch.b->info().model == stage.actors[i];
      if (first != second && (first ? touch.force.z : -touch.force.z) > 0)
        feet.push_back(touch.point + Vec3{0, 0, size / 4});
    }
    const Vec3& centre = frame.centres[i];
    const std::vector<Vec3> outline = outline_of(feet);
    for (std::size_t k = 0; k < outline.size(); ++k)
      drawing.lines.push_back({outline[k], outline[(k + 1) % outline.size()], balance_colour});
    // The line reaches up out of the body, in which the centre itself is usually hidden.
    const Vec3 top = centre + Vec3{0, 0, 20 * size};
    drawing.lines.push_back(
        {top, {centre.x, centre.y, feet.empty() ? centre.z : feet[0].z}, balance_colour});
    drawing.balls.push_back({centre, 1.5 * size, balance_colour});
  }
}

Ghost::Ghost(const Stage& stage, const std::function<bool(const BodyInfo&)>& wanted) {
  for (std::size_t i = 0; i < stage.bodies.size(); ++i) {
    if (!wanted(stage.bodies[i])) continue;
    Triangles triangles;
    for (const Part& part : stage.bodies[i].parts) tessellate(part, {.sides = 12}, triangles);
    Mesh& mesh = bodies_.emplace_back(i, Mesh{}).second;
    for (const Vertex& v : triangles.vertices)
      mesh.vertices.push_back({v.position[0], v.position[1], v.position[2]});
    for (auto corners = std::span(triangles.indices); !corners.empty();
         corners = corners.subspan(3))
      std::ranges::copy(corners.first(3), mesh.triangles.emplace_back().begin());
  }
}

void Ghost::draw(const Frame& frame, const Colour& colour, Drawing& drawing,
                 const Vec3& shift) const {
  const auto add = [&](Mesh mesh, const Pose& pose) {
    for (Vec3& vertex : mesh.vertices) vertex = pose * vertex + shift;
    const std::size_t count = mesh.vertices.size();
    drawing.skins.push_back({std::move(mesh), std::vector(count, colour)});
  };
  for (const auto& [body, mesh] : bodies_) add(mesh, frame.poses[body]);
  for (const Drawing::Skin& skin : frame.drawing.skins) {
    if (shift == Vec3{} && opaque(skin)) add(skin.mesh, {});
  }
}

}  // namespace wriggle::viewer
