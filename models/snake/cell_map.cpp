#include "models/snake/cell_map.h"

#include <algorithm>

#include "formats/elevation.h"

namespace wriggle {
namespace {

constexpr std::size_t most_walls = 20'000;
constexpr int most_drawn_each_way = 128;

}  // namespace

void CellMap::declare(Parameters& p) {
  p.add(
      "heights", given_,
      "Rows of heights, centred on the world's origin. Columns run to +x, and the first row is at "
      "+y.",
      {.unit = "m", .usual = {0, 0.1}});
  p.file("file", file_, "In place of `heights`: an elevation file, as for `terrain`.");
  p.add("scale", scale_, "Multiplies the heights. In an image, white is 1.", {.usual = {0, 1}});
  p.add("cell", cell_, "The side of a cell, whatever a file says.",
        {.unit = "m", .limits = {1e-3, 1e4}, .usual = {0.1, 2}});
  p.choice("slopes", slopes, {"gravity", "friction"},
           "A slope pulls each link downhill; or, as in the thesis, it is added to the coefficient "
           "of friction in the direction of sliding, and never moves a snake at rest.");
  p.add("impassable", impassable_,
        "A cell this high or higher is a wall, as is one that a file lacks.", {.unit = "m"});
}

CellMap::Grid CellMap::read() const {
  if (!file_.empty()) {
    if (!given_.empty()) throw InvalidParameter("map.file", "give either `heights` or a `file`");
    const Elevation file = read_elevation(file_);
    Grid grid{file.columns, file.rows, {file.heights.begin(), file.heights.end()}};
    for (double& value : grid.heights) value /= file.white > 0 ? file.white : 1;
    return grid;
  }
  Grid grid{static_cast<int>(given_[0].size()), static_cast<int>(given_.size()), {}};
  for (const std::vector<double>& row : given_) {
    if (std::ssize(row) != grid.columns || row.empty())
      throw InvalidParameter("map.heights", "expected rows that all have the same length");
    grid.heights.insert(grid.heights.end(), row.begin(), row.end());
  }
  return grid;
}

void CellMap::load(const CellMap* loaded) {
  if (empty()) return;
  grid_ = loaded != nullptr && !file_.empty() ? loaded->grid_ : std::make_shared<Grid>(read());
  for (int row = 0; row < grid_->rows; ++row) {
    for (int column = 0; column < grid_->columns; ++column) {
      const bool buried = blocked(column - 1, row) && blocked(column + 1, row) &&
                          blocked(column, row - 1) && blocked(column, row + 1);
      if (blocked(column, row) && !buried) walls_.push_back(centre(column, row));
    }
  }
  if (walls_.size() > most_walls)
    throw InvalidParameter("map.impassable", "this makes over 20,000 cells into walls");
}

inline double CellMap::height(int column, int row) const {
  return scale_ * grid_->heights[std::clamp(row, 0, grid_->rows - 1) * grid_->columns +
                                 std::clamp(column, 0, grid_->columns - 1)];
}

bool CellMap::blocked(int column, int row) const {
  return column >= 0 && row >= 0 && column < grid_->columns && row < grid_->rows &&
         !(height(column, row) < impassable_);
}

Vec3 CellMap::centre(double column, double row) const {
  return cell_ * Vec3{column - (grid_->columns - 1) / 2.0, (grid_->rows - 1) / 2.0 - row, 0};
}

Vec3 CellMap::slope(double x, double y) const {
  if (!grid_) return {};
  const double per_cell = 1 / cell_;
  const double u = x * per_cell + (grid_->columns - 1) / 2.0;
  const double v = (grid_->rows - 1) / 2.0 - y * per_cell;
  if (!(u > -0.5 && v > -0.5 && u < grid_->columns - 0.5 && v < grid_->rows - 0.5)) return {};
  const int column = static_cast<int>(u + 1) - 1;
  const int row = static_cast<int>(v + 1) - 1;
  const double north_west = height(column, row);
  const double north_east = height(column + 1, row);
  const double south_west = height(column, row + 1);
  const double south_east = height(column + 1, row + 1);
  // A wall's height is no slope.
  const auto rise = [&](double from, double to) {
    return from < impassable_ && to < impassable_ ? to - from : 0;
  };
  const double east = u - column;
  const double south = v - row;
  return per_cell *
         Vec3{(1 - south) * rise(north_west, north_east) + south * rise(south_west, south_east),
              (1 - east) * rise(south_west, north_west) + east * rise(south_east, north_east), 0};
}

void CellMap::draw(Drawing& drawing, double z) const {
  if (!grid_) return;
  Range span{unlimited, -unlimited};
  for (const double unscaled : grid_->heights) {
    const double value = scale_ * unscaled;
    if (value < impassable_) span = {std::min(span.min, value), std::max(span.max, value)};
  }
  // Translucent, so that the camera frames the snake and not the map.
  Drawing::Skin& skin = drawing.skins.emplace_back();
  const int across = std::min(grid_->columns, most_drawn_each_way);
  const int down = std::min(grid_->rows, most_drawn_each_way);
  for (int j = 0; j < down; ++j) {
    for (int i = 0; i < across; ++i) {
      const double value = height(i * grid_->columns / across, j * grid_->rows / down);
      const auto level =
          static_cast<float>(span.max > span.min ? (value - span.min) / (span.max - span.min) : 0);
      const Colour colour = value < impassable_ ? Colour{0.95F - 0.4F * level, 0.9F - 0.55F * level,
                                                         0.7F - 0.55F * level, 0.7F}
                                                : Colour{0.3F, 0.3F, 0.33F, 0.7F};
      const auto first = static_cast<int>(skin.mesh.vertices.size());
      for (const auto& [di, dj] : {std::pair{0., 0.}, {0., 1.}, {1., 1.}, {1., 0.}}) {
        const Vec3 corner =
            centre((i + di) * grid_->columns / across - 0.5, (j + dj) * grid_->rows / down - 0.5);
        skin.mesh.vertices.push_back(corner + Vec3{0, 0, z});
        skin.colours.push_back(colour);
      }
      skin.mesh.triangles.push_back({first, first + 1, first + 2});
      skin.mesh.triangles.push_back({first, first + 2, first + 3});
    }
  }
}

}  // namespace wriggle
