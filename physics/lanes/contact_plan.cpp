#include "physics/lanes/contact_plan.h"

#include <algorithm>
#include <map>
#include <mutex>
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
  std::vector<Vec3> points;
  points.reserve(kept.size());
  for (const Vec3* vertex : kept) points.push_back(*vertex);
  const Hull hull = convex_hull(points);
  counts.rows = static_cast<int>(hull.vertices.size());
  counts.columns = static_cast<int>(hull.faces.size());

  std::vector<double> numbers;
  for (const Vec3& v : hull.vertices) numbers.insert(numbers.end(), {v.x, v.y, v.z});
  for (const auto& [n, offset] : hull.faces) numbers.insert(numbers.end(), {n.x, n.y, n.z, offset});
  counts.number_count = numbers.size();
  return {numbers.begin(), numbers.end()};
}

struct Survey {
  float steepness = 0;
  std::vector<float> curvatures;
};

/// Appends each level of `ShapeData::curvatures`, given the sharpest bend in each finest tile.
void add_levels(std::vector<float> tiles, int columns, int rows, std::vector<float>& levels) {
  for (;;) {
    const int half_columns = (columns + 1) / 2;
    std::vector<float> coarser(static_cast<std::size_t>(half_columns) * ((rows + 1) / 2));
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        float& around = levels.emplace_back();
        for (int j = std::max(row - 1, 0); j < std::min(row + 2, rows); ++j) {
          for (int i = std::max(column - 1, 0); i < std::min(column + 2, columns); ++i)
            around = std::max(around, tiles[j * columns + i]);
        }
        float& above = coarser[row / 2 * half_columns + column / 2];
        above = std::max(above, tiles[row * columns + column]);
      }
    }
    if (columns * rows == 1) return;
    tiles = std::move(coarser);
    columns = half_columns;
    rows = (rows + 1) / 2;
  }
}

/// Within a cell, a cubic with limited slopes is at most twice as steep as the grid.
Survey survey(const HeightField& field) {
  const auto cell = static_cast<float>(std::min(field.cell_x, field.cell_y));
  const int columns = (field.columns - 1) / finest_tile + 1;
  const int rows = (field.rows - 1) / finest_tile + 1;
  std::vector<float> tiles(static_cast<std::size_t>(columns) * rows);
  Survey found;
  for (int row = 0; row < field.rows; ++row) {
    const std::ptrdiff_t up = row + 1 < field.rows ? field.columns : 0;
    const std::ptrdiff_t down = row > 0 ? up : 0;
    for (int column = 0; column < field.columns; ++column) {
      const std::ptrdiff_t right = column + 1 < field.columns ? 1 : 0;
      const std::ptrdiff_t left = column > 0 ? right : 0;
      const float* here = &field.heights[field.index(column, row)];
      const float rise = std::abs(here[right] - *here) + std::abs(here[up] - *here);
      const float bend = std::max(std::abs(here[left] + here[-left] - 2 * *here),
                                  std::abs(here[down] + here[-down] - 2 * *here)) +
                         std::abs(here[up + right] - here[up] - here[right] + *here);
      found.steepness = std::max(found.steepness, 2 * rise / cell);
      float& tile = tiles[row / finest_tile * columns + column / finest_tile];
      tile = std::max(tile, bend / (cell * cell));
    }
  }
  add_levels(std::move(tiles), columns, rows, found.curvatures);
  return found;
}

/// A search meets the same few fields in block after block. The result lasts as long as the field.
ShapeData data_of(const std::shared_ptr<const HeightField>& field) {
  static std::mutex mutex;
  static std::map<std::weak_ptr<const HeightField>, Survey, std::owner_less<>> known;
  const std::scoped_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
  const auto [place, fresh] = known.try_emplace(field);
  if (fresh) place->second = survey(*field);
  return {field->heights.data(),
          field->columns,
          field->rows,
          static_cast<float>(field->cell_x),
          static_cast<float>(field->cell_y),
          field->lowest,
          place->second.steepness,
          place->second.curvatures.data(),
          field->heights.size(),
          place->second.curvatures.size()};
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
  // Scenery comes last, so that it meets what has been struck in the same step.
  std::map<std::array<int, 6>, std::vector<Collisions::Pair>> groups;
  std::vector<bool> used(collisions.colliders.size());
  for (const auto& [a, b] : possible_) {
    const Collider& second = collisions.colliders[b];
    const bool alone = second.is_ground() || !second.link.yields();
    const int body = collisions.colliders[a].link.body;
    const int other = second.link.body;
    groups[{alone ? 1 : 0, body - body % run_length, alone ? -1 : other - other % run_length, body,
            other, alone ? b : -1}]
        .emplace_back(a, b);
    used[a] = used[b] = true;
  }
  for (const auto& [key, members] : groups) {
    const auto [last, run, other_run, body, other, geom] = key;
    const int first = static_cast<int>(pairs_.size());
    for (const auto& [a, b] : members) {
      pairs_.push_back({a, b, slots_});
      slots_ += slot_count(collisions.colliders[a].shape.kind, collisions.colliders[b].shape.kind);
    }
    const PairGroup group{body, other, geom, first, static_cast<int>(pairs_.size())};
    if (geom >= 0 && collisions.colliders[geom].is_ground()) {
      on_ground_.push_back(group);
      continue;
    }
    const int count = static_cast<int>(between_solids_.size());
    if (runs_.empty() || runs_.back().first != run || runs_.back().second != other_run) {
      runs_.push_back({run, other_run, count, count});
    }
    ++runs_.back().end_group;
    between_solids_.push_back(group);
  }
  for (const Collider& collider : collisions.colliders)
    add_shape(collider.shape, used[collider.index]);
}

void ContactPlan::add_shape(const Shape& shape, bool used) {
  given_.push_back(shape);
  ShapeData& data = shapes_.emplace_back();
  if (used && shape.field) data = data_of(shape.field);
  if (used && shape.mesh) data.numbers = hulls_.emplace_back(hull_of(*shape.mesh, data)).data();
}

bool ContactPlan::fits(const Collisions& collisions) const {
  return std::ranges::equal(
             given_, collisions.colliders, same_data, {},
             [](const Collider& collider) -> const Shape& { return collider.shape; }) &&
         possible_ == collisions.possible_pairs();
}

ContactTables<float> ContactPlan::tables() const {
  return {span_of(shapes_),
          span_of(pairs_),
          span_of(on_ground_),
          span_of(between_solids_),
          span_of(runs_),
          slots_,
          {},
          {},
          {},
          {},
          1};
}

}  // namespace wriggle::native
