#include "physics/lanes/contact_plan.h"

#include <LinearMath/btConvexHullComputer.h>
#include <wriggle/bullet.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace wriggle::native {
namespace {

/// A lane tries every vertex, so a fine mesh keeps only the outermost in this many directions.
constexpr int hull_directions = 128;

/// Its vertices, then its faces.
std::vector<float> hull_of(const Mesh& mesh, ShapeData& counts) {
  std::set<const Vec3*> kept;
  const auto keep_furthest = [&](const Vec3& direction) {
    kept.insert(&*std::ranges::max_element(mesh.vertices, {},
                                           [&](const Vec3& v) { return dot(v, direction); }));
  };
  if (std::ssize(mesh.vertices) <= hull_directions) {
    for (const Vec3& vertex : mesh.vertices) kept.insert(&vertex);
  } else {
    // The faces, edges and corners of a cube, then Fibonacci's spiral.
    for (const double x : {-1, 0, 1}) {
      for (const double y : {-1, 0, 1}) {
        for (const double z : {-1, 0, 1}) keep_furthest({x, y, z});
      }
    }
    for (int i = 0; i < hull_directions; ++i) {
      const double z = (2 * i + 1.0) / hull_directions - 1;
      const double turn = 2 * pi * i / std::numbers::phi;
      keep_furthest({std::cos(turn), std::sin(turn), z / std::sqrt(1 - z * z)});
    }
  }
  std::vector<double> points;
  for (const Vec3* vertex : kept) points.insert(points.end(), {vertex->x, vertex->y, vertex->z});
  btConvexHullComputer hull;
  hull.compute(points.data(), sizeof(Vec3), static_cast<int>(kept.size()), 0, 0);
  const auto vertex = [&](int i) {
    const double* given = &points[3 * static_cast<std::size_t>(hull.original_vertex_index[i])];
    return Vec3{given[0], given[1], given[2]};
  };

  std::vector<double> numbers;
  for (int i = 0; i < hull.vertices.size(); ++i, ++counts.rows) {
    numbers.insert(numbers.end(), {vertex(i).x, vertex(i).y, vertex(i).z});
  }
  for (int i = 0; i < hull.faces.size(); ++i) {
    const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[i]];
    const Vec3 corner = vertex(first->getSourceVertex());
    Vec3 area;
    for (const auto* edge = first->getNextEdgeOfFace(); edge != first; edge = edge->getNextEdgeOfFace()) {
      area += cross(vertex(edge->getSourceVertex()) - corner, vertex(edge->getTargetVertex()) - corner);
    }
    if (norm(area) == 0) continue;
    const Vec3 n = normalized(area);
    numbers.insert(numbers.end(), {n.x, n.y, n.z, dot(n, corner)});
    ++counts.columns;
  }
  return {numbers.begin(), numbers.end()};
}

/// Within a cell, a cubic with limited slopes is at most twice as steep as the grid, and bends
/// about twice as sharply.
ShapeData survey(const HeightField& field) {
  float rise = 0;
  float bend = 0;
  for (int row = 0; row < field.rows; ++row) {
    const std::ptrdiff_t up = row + 1 < field.rows ? field.columns : 0;
    const std::ptrdiff_t down = row > 0 ? up : 0;
    for (int column = 0; column < field.columns; ++column) {
      const std::ptrdiff_t right = column + 1 < field.columns ? 1 : 0;
      const std::ptrdiff_t left = column > 0 ? right : 0;
      const float* here = &field.heights[field.index(column, row)];
      rise = std::max(rise, std::abs(here[right] - *here) + std::abs(here[up] - *here));
      bend = std::max(bend, std::abs(here[left] + here[-left] - 2 * *here) +
                                std::abs(here[down] + here[-down] - 2 * *here));
    }
  }
  const auto cell = static_cast<float>(std::min(field.cell_x, field.cell_y));
  return {field.heights.data(),
          field.columns,
          field.rows,
          static_cast<float>(field.cell_x),
          static_cast<float>(field.cell_y),
          field.lowest,
          2 * rise / cell,
          2 * bend / (cell * cell)};
}

/// A search meets the same few fields in block after block.
ShapeData surveyed(const std::shared_ptr<const HeightField>& field) {
  thread_local std::map<std::weak_ptr<const HeightField>, ShapeData, std::owner_less<>> known;
  std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
  const auto found = known.find(field);
  return found != known.end() ? found->second : known[field] = survey(*field);
}

bool same_data(const Shape& a, const Shape& b) {
  if (a.mesh != b.mesh) return a.mesh && b.mesh && a.mesh->vertices == b.mesh->vertices;
  if (a.field == b.field) return true;
  const auto parts = [](const HeightField& f) {
    return std::tie(f.columns, f.cell_x, f.cell_y, f.heights);
  };
  return a.field && b.field && parts(*a.field) == parts(*b.field);
}

template <class U>
Span<const U> span_of(const std::vector<U>& table) {
  return {table.data(), static_cast<int>(table.size())};
}

}  // namespace

ContactPlan::ContactPlan(const Collisions& collisions) : possible_(collisions.possible_pairs()) {
  std::map<std::tuple<int, int, int>, std::vector<Collisions::Pair>> groups;
  std::vector<bool> used(collisions.colliders.size());
  for (const auto& [a, b] : possible_) {
    const Collider& second = collisions.colliders[b];
    const bool alone = second.is_ground() || !second.link.yields();
    groups[{collisions.colliders[a].link.body, second.link.body, alone ? b : -1}].emplace_back(a, b);
    used[a] = used[b] = true;
  }
  for (const auto& [key, members] : groups) {
    const auto [body, other, geom] = key;
    const int first = static_cast<int>(pairs_.size());
    for (const auto& [a, b] : members) {
      pairs_.push_back({a, b, slots_});
      slots_ += slot_count(collisions.colliders[a].shape.kind, collisions.colliders[b].shape.kind);
    }
    (geom >= 0 && collisions.colliders[geom].is_ground() ? on_ground_ : between_solids_)
        .push_back({body, other, geom, first, static_cast<int>(pairs_.size())});
  }
  for (const Collider& collider : collisions.colliders) add_shape(collider.shape, used[collider.index]);
}

void ContactPlan::add_shape(const Shape& shape, bool used) {
  given_.push_back(shape);
  ShapeData& data = shapes_.emplace_back();
  if (used && shape.field) data = surveyed(shape.field);
  if (used && shape.mesh) data.numbers = hulls_.emplace_back(hull_of(*shape.mesh, data)).data();
}

bool ContactPlan::fits(const Collisions& collisions) const {
  return std::ranges::equal(given_, collisions.colliders, same_data, {},
                            [](const Collider& collider) -> const Shape& { return collider.shape; }) &&
         possible_ == collisions.possible_pairs();
}

ContactTables<float> ContactPlan::tables() const {
  return {span_of(shapes_), span_of(pairs_), span_of(on_ground_), span_of(between_solids_), slots_,
          {}, {}, {}, {}, 1};
}

}  // namespace wriggle::native
