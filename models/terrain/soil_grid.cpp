#include "models/terrain/soil_grid.h"

#include <algorithm>

#include "physics/records.h"

namespace wriggle::terrain {

SoilGrid::SoilGrid(const HeightField& field, const Pose& world_from_field, double cell)
    : surface_(field),
      field_from_grid_(rotation({0, 0, 1}, std::atan(1 / std::numbers::phi) / 2)),
      world_from_grid_(world_from_field * Pose{{}, field_from_grid_}),
      cell_(cell) {}

std::optional<HeightSurface::Spot> SoilGrid::spot_at(const Vec3& point) {
  const Vec3 own = field_from_grid_ * point;
  return surface_.at(own.x, own.y);
}

std::optional<double> SoilGrid::height_at(const Vec3& point) {
  const auto spot = spot_at(point);
  return spot ? std::optional(spot->point.z) : std::nullopt;
}

Vec3 SoilGrid::normal_at(const Vec3& point) {
  const auto spot = spot_at(point);
  return spot ? inverse(field_from_grid_) * spot->normal : Vec3{0, 0, 1};
}

bool SoilGrid::may_reach(const Vec3& low, const Vec3& high) {
  const Vec3 half = surface_.field().size() / 2;
  const Vec3 centre = field_from_grid_ * ((low + high) / 2);
  const double radius = std::hypot(high.x - low.x, high.y - low.y) / 2;
  if (low.z > surface_.field().highest ||
      !(std::abs(centre.x) < half.x + radius && std::abs(centre.y) < half.y + radius))
    return false;
  const HeightSurface::Cover cover = surface_.cover(centre, {radius, radius, 0});
  const double clear = dot(Vec3{centre.x, centre.y, low.z} - cover.point, cover.normal);
  return clear < radius * std::hypot(cover.normal.x, cover.normal.y);
}

SoilGrid::Tile& SoilGrid::tile(const Key& key) {
  auto& [last_key, last] = recent_[(key.first & 3) * 4 + (key.second & 3)];
  if (last != nullptr && last_key == key) return *last;
  const auto [found, fresh] = tiles_.try_emplace(key);
  for (int i = 0; fresh && i < side * side; ++i) {
    const Vec3 place{cell_ * (key.second * side + (i & mask)),
                     cell_ * (key.first * side + (i >> bits)), 0};
    found->second[i].height = static_cast<float>(height_at(place).value_or(automatic));
  }
  last_key = key;
  last = &found->second;
  return *last;
}

void SoilGrid::state(State& state) {
  struct Rut {
    double row, column, sunk;
  };
  std::vector<Rut> ruts;
  for (const auto& [key, columns] : tiles_) {
    for (int i = 0; i < side * side; ++i) {
      if (columns[i].sunk > 0)
        ruts.push_back({1.0 * key.first * side + (i >> bits), 1.0 * key.second * side + (i & mask),
                        columns[i].sunk});
    }
  }
  add_records(state, "ruts", ruts);
  if (!state.loading()) return;
  for (auto& [key, columns] : tiles_) {
    for (Column& column : columns) column.sunk = 0;
  }
  for (const Rut& rut : ruts) {
    if (!(std::abs(rut.row) + std::abs(rut.column) < 0x1p30))
      throw std::invalid_argument("a rut lies beyond any ground");
    const auto row = static_cast<int>(rut.row);
    const auto column = static_cast<int>(rut.column);
    tile({row >> bits, column >> bits})[((row & mask) << bits) + (column & mask)].sunk =
        static_cast<float>(rut.sunk);
  }
}

// A rut is a stain just above the terrain's own surface, darker where it is deeper.
void SoilGrid::draw(const Colour& colour, const Vec3& near, Drawing& drawing) const {
  constexpr double most_cells = 750;
  const Vec3 middle = inverse(world_from_grid_) * near / cell_;
  Drawing::Skin skin;
  for (const auto& [key, columns] : tiles_) {
    if (std::hypot(key.second * side - middle.x, key.first * side - middle.y) > most_cells)
      continue;
    for (int i = 0; i < side * side; ++i) {
      if (!(columns[i].sunk > 2e-4)) continue;
      const int first = static_cast<int>(skin.mesh.vertices.size());
      const auto rise = [&](int step, int place) {
        const int before = place > 0 ? i - step : i;
        const int after = place < mask ? i + step : i;
        const double slope =
            (columns[after].height - columns[before].height) / (place > 0 && place < mask ? 2 : 1);
        return std::isfinite(slope) ? slope : 0;
      };
      for (const auto& [x, y] : {std::pair(-0.5, -0.5), {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}) {
        const double height =
            columns[i].height + x * rise(1, i & mask) + y * rise(side, i >> bits) + cell_ / 5;
        skin.mesh.vertices.push_back(world_from_grid_ *
                                     Vec3{cell_ * (key.second * side + (i & mask) + x),
                                          cell_ * (key.first * side + (i >> bits) + y), height});
      }
      const float shade = 0.45F + 0.45F * std::exp(-columns[i].sunk / 0.015F);
      skin.colours.resize(skin.mesh.vertices.size(),
                          {shade * colour.red, shade * colour.green, shade * colour.blue, 0.9F});
      skin.mesh.triangles.insert(skin.mesh.triangles.end(),
                                 {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
    }
  }
  if (!skin.colours.empty()) drawing.skins.push_back(std::move(skin));
}

}  // namespace wriggle::terrain
