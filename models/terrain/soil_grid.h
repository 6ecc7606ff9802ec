// The columns of a soil, in tiles that are made as bodies come near them.
#pragma once

#include <wriggle/state.h>

#include <map>

#include "physics/collision/height_surface.h"

namespace wriggle::terrain {

/// Its frame is turned about the field's z, so that a straight edge along the world's axes does not
/// gain or lose a whole row of columns at once.
class SoilGrid {
 public:
  struct Column {
    float height = 0;  ///< m, untouched; NaN beyond the field.
    float sunk = 0;    ///< m, the most that it has been pressed in.
  };

  SoilGrid(const HeightField& field, const Pose& world_from_field, double cell);

  [[nodiscard]] const Pose& pose() const { return world_from_grid_; }
  [[nodiscard]] std::optional<double> height_at(const Vec3& point);
  [[nodiscard]] Vec3 normal_at(const Vec3& point);

  /// Whether a box could reach below the untouched surface.
  [[nodiscard]] bool may_reach(const Vec3& low, const Vec3& high);

  /// Row by row, with each column's untouched top.
  template <class Visit>
  void each_column(const Vec3& low, const Vec3& high, const Visit& visit) {
    const auto first = [this](double from) { return static_cast<int>(std::ceil(from / cell_)); };
    const int begin = first(low.x);
    const int end = first(high.x);
    for (int row = first(low.y); row < first(high.y); ++row) {
      for (int column = begin; column < end;) {
        Column* line = &tile({row >> bits, column >> bits})[(row & mask) << bits];
        for (const int stop = std::min(end, (column | mask) + 1); column < stop; ++column) {
          Column& own = line[column & mask];
          visit(column, row, Vec3{column * cell_, row * cell_, own.height}, own);
        }
      }
    }
  }

  void state(State& state);

  /// Shades the ruts that lie near a point of the world.
  void draw(const Colour& colour, const Vec3& near, Drawing& drawing) const;

 private:
  static constexpr int bits = 4;
  static constexpr int side = 1 << bits;
  static constexpr int mask = side - 1;
  using Key = std::pair<int, int>;
  using Tile = std::array<Column, std::size_t{side} * side>;

  Tile& tile(const Key& key);
  [[nodiscard]] std::optional<HeightSurface::Spot> spot_at(const Vec3& point);

  HeightSurface surface_;
  Quat field_from_grid_;
  Pose world_from_grid_;
  double cell_;
  std::map<Key, Tile> tiles_;
  std::array<std::pair<Key, Tile*>, 16> recent_{};
};

}  // namespace wriggle::terrain
