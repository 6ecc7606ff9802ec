#include "viewer/props.h"

#include <algorithm>
#include <span>

#include "viewer/landscape.h"

namespace wriggle::viewer {
namespace {

constexpr std::size_t crowd = 500;
constexpr Colour floor_colour{0.89F, 0.90F, 0.91F};

/// The solid made of whatever `append` adds to `triangles`.
template <class Append>
Solid gather(const gl::Batch& batch, bool is_opaque, Triangles& triangles, Append append) {
  Solid solid{.batch = &batch, .first_index = triangles.indices.size(), .opaque = is_opaque};
  const std::size_t first_vertex = triangles.vertices.size();
  append();
  solid.indices = triangles.indices.size() - solid.first_index;
  for (const Vertex& vertex : std::span(triangles.vertices).subspan(first_vertex)) {
    solid.bounds.add(Vec3{vertex.position[0], vertex.position[1], vertex.position[2]});
  }
  return solid;
}

bool is_large(const Part& part) { return part.shape.field && needs_detail(*part.shape.field); }

/// Just under the lowest point of the bodies and skins.
double floor_height(const Stage& stage, const Frame& frame) {
  Bounds all;
  for (std::size_t i = 0; i < stage.bodies.size(); ++i) {
    all.add(bounds_of(stage.bodies[i]), frame.poses[i]);
  }
  for (const Drawing::Skin& skin : frame.drawing.skins) {
    if (opaque(skin)) all.add(bounds_of(skin.mesh));
  }
  return all.empty() ? 0 : all.low.z - 0.01 * all.radius();
}

/// An octahedron that is shaded as a ball.
void add_grain(const Drawing::Ball& ball, const Vec3& origin, Triangles& out) {
  const auto first = static_cast<std::uint32_t>(out.vertices.size());
  const Floats4 colour = linear(ball.colour);
  for (const Vec3& way : {Vec3{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
    out.vertices.push_back(
        {floats(ball.centre - origin + 1.2 * ball.radius * way), floats(way), colour});
  for (std::uint32_t i = 0; i < 4; ++i) {
    const std::uint32_t next = (i + 1) % 4;
    for (const std::uint32_t corner : {i, next, 4U, next, i, 5U})
      out.indices.push_back(first + corner);
  }
}

/// Lays out a quad as `shaders::line_vertex` reads it.
void add_line(const Vec3& from, const Vec3& to, const Floats4& colour, Triangles& out) {
  const auto first = static_cast<std::uint32_t>(out.vertices.size());
  out.vertices.insert(out.vertices.end(), 2, {floats(from), floats(to), colour});
  out.vertices.insert(out.vertices.end(), 2, {floats(to), floats(from), colour});
  for (const std::uint32_t corner : {0, 1, 2, 2, 1, 3}) out.indices.push_back(first + corner);
}

}  // namespace

void Props::load(const Stage& stage, const Frame& first) {
  body_solids_.clear();
  planes_.clear();
  landscapes_.clear();
  landscape_solids_.clear();
  foci_.clear();

  std::size_t parts = 0;
  for (const BodyInfo& body : stage.bodies) parts += body.parts.size();

  Triangles triangles;
  for (std::size_t i = 0; i < stage.bodies.size(); ++i) {
    const BodyInfo& body = stage.bodies[i];
    for (const bool is_opaque : {true, false}) {
      const Solid solid = gather(bodies_, is_opaque, triangles, [&] {
        for (const Part& part : body.parts) {
          if (opaque(part.colour) != is_opaque || is_large(part)) continue;
          tessellate(part, {.sides = sides_for(parts), .marked = body.moves}, triangles);
        }
      });
      if (solid.indices > 0) body_solids_.push_back({i, solid});
    }
    for (const Part& part : body.parts) {
      if (part.shape.kind == Shape::Kind::plane) planes_.push_back({i, part});
      if (is_large(part)) landscapes_.push_back({i, part});
    }
  }
  bodies_.upload(triangles);
  floor_height_ = planes_.empty() ? std::optional(floor_height(stage, first)) : std::nullopt;
}

void Props::arrange(const Frame& frame, const Drawing& more, const Vec3& origin, double grain) {
  const Pose shift{-origin};
  solids_.clear();
  if (!landscapes_.empty()) arrange_landscapes(frame, origin);
  for (const auto* attached : {&body_solids_, &landscape_solids_}) {
    for (const auto& [body, solid] : *attached)
      solids_.emplace_back(solid).world_from_body = shift * frame.poses[body];
  }
  grounds_.clear();
  for (const auto& [body, part] : planes_) {
    grounds_.push_back({shift * frame.poses[body] * part.body_from_part, part.colour});
  }
  if (floor_height_)
    grounds_.push_back({shift * Pose{{0, 0, *floor_height_}}, floor_colour, false});
  Drawing drawing = frame.drawing;
  drawing.add(more);
  arrange_drawing(drawing, origin, drawing.balls.size() > crowd ? grain : 0);
  arrange_lines(drawing, origin);
}

// Foci are rounded, so that a picture depends on its own frame alone and a mesh serves for many.
void Props::arrange_landscapes(const Frame& frame, const Vec3& origin) {
  constexpr std::size_t most_foci = 4;
  const double grain = 16 * finest_spacing(*landscapes_[0].prop.shape.field);
  std::vector<Vec3> foci{origin};
  foci.insert(foci.end(), frame.centres.begin(),
              frame.centres.begin() + std::min(frame.centres.size(), most_foci));
  for (Vec3& focus : foci)
    focus = grain * Vec3{std::round(focus.x / grain), std::round(focus.y / grain), 0};
  if (std::exchange(foci_, foci) == foci) return;

  Triangles triangles;
  landscape_solids_.clear();
  for (const Attached<Part>& landscape : landscapes_) {
    std::vector<Vec3> own = foci;
    for (Vec3& focus : own) focus = inverse(frame.poses[landscape.body]) * focus;
    landscape_solids_.push_back(
        {landscape.body, gather(landscapes_batch_, opaque(landscape.prop.colour), triangles,
                                [&] { tessellate_landscape(landscape.prop, own, triangles); })});
  }
  landscapes_batch_.upload(triangles);
}

void Props::arrange_drawing(const Drawing& drawing, const Vec3& origin, double grain) {
  Triangles triangles;
  for (const Drawing::Skin& skin : drawing.skins) {
    solids_.push_back(
        gather(drawing_, opaque(skin), triangles, [&] { tessellate(skin, -origin, triangles); }));
  }
  const Finish finish{.sides = sides_for(4 * drawing.balls.size())};
  const auto add = [&](const Drawing::Ball& ball) {
    tessellate({{.radius = ball.radius}, {ball.centre - origin}, ball.colour}, finish, triangles);
  };
  const auto tiny = [&](const Drawing::Ball& ball) {
    return ball.radius < grain && opaque(ball.colour);
  };
  const Solid grains = gather(drawing_, true, triangles, [&] {
    for (const Drawing::Ball& ball : drawing.balls) {
      if (tiny(ball)) add_grain(ball, origin, triangles);
    }
  });
  if (grains.indices > 0) solids_.push_back(grains);
  for (const Drawing::Ball& ball : drawing.balls) {
    if (!tiny(ball))
      solids_.push_back(gather(drawing_, opaque(ball.colour), triangles, [&] { add(ball); }));
  }
  drawing_.upload(triangles);
}

void Props::arrange_lines(const Drawing& drawing, const Vec3& origin) {
  Triangles triangles;
  for (const Drawing::Line& line : drawing.lines) {
    add_line(line.from - origin, line.to - origin, linear(line.colour), triangles);
  }
  lines_.upload(triangles);
}

}  // namespace wriggle::viewer
