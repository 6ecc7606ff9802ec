#include "planners/channel/ground_map.h"

#include <algorithm>
#include <utility>

namespace wriggle::channel {

GroundMap::GroundMap(const Heights& heights, const Range& x, const Range& y,
                     const Tolerances& tolerances, double most_cells)
    : tolerances_(tolerances),
      spacing_(std::max(tolerances.radius / 4,
                        std::sqrt((x.max - x.min) * (y.max - y.min) / most_cells))) {
  const double reach = std::max(1.0, tolerances.radius / spacing_) + 1e-9;
  border_ = std::max(2, static_cast<int>(reach));
  corner_ = {x.min - border_ * spacing_, y.min - border_ * spacing_, 0};
  columns_ = static_cast<int>((x.max - x.min) / spacing_) + 2 + 2 * border_;
  rows_ = static_cast<int>((y.max - y.min) / spacing_) + 2 + 2 * border_;
  cells_.resize(static_cast<std::size_t>(columns_) * rows_);
  for (int cell = 0; cell < size(); ++cell) {
    const Vec3 place = place_of(cell);
    cells_[cell].height = static_cast<float>(heights(place.x, place.y).value_or(automatic));
  }

  std::vector<std::array<int, 2>> footprint;
  for (int row = -border_; row <= border_; ++row) {
    for (int column = -border_; column <= border_; ++column) {
      if (std::hypot(column, row) <= reach) footprint.push_back({column, row});
    }
  }
  for (int row = border_; row < rows_ - border_; ++row) {
    for (int column = border_; column < columns_ - border_; ++column) {
      judge(beside(0, column, row), footprint);
    }
  }
  measure_room();
}

// The footprint is symmetric, so the two slopes of the best plane are independent.
void GroundMap::judge(int cell, const std::vector<std::array<int, 2>>& footprint) {
  Cell& here = cells_[cell];
  if (std::isnan(here.height)) return;
  const auto rise = [&](int column, int row) -> double {
    return cells_[beside(cell, column, row)].height - here.height;
  };
  Vec3 gradient;
  double spread = 0;
  for (const auto& [column, row] : footprint) {
    gradient += rise(column, row) * Vec3{1.0 * column, 1.0 * row, 0};
    spread += column * column;
  }
  if (std::isnan(gradient.x)) return;
  gradient = gradient / spread;
  Range residuals{0, 0};
  for (const auto& [column, row] : footprint) {
    const double residual = rise(column, row) - gradient.x * column - gradient.y * row;
    residuals = {std::min(residuals.min, residual), std::max(residuals.max, residual)};
  }
  here.slope = static_cast<float>(std::atan(norm(gradient) / spacing_));
  // Where cells are wider than the vehicle, it feels only a part of their bend.
  const double felt = std::min(1.0, tolerances_.radius / spacing_);
  here.roughness = static_cast<float>(felt * felt * (residuals.max - residuals.min));
  here.open = here.slope <= tolerances_.max_slope && here.roughness <= tolerances_.max_roughness;
}

// A chamfer distance transform, in two passes.
void GroundMap::measure_room() {
  for (Cell& cell : cells_) cell.room = cell.open ? 1e30F : 0;
  const auto straight = static_cast<float>(spacing_);
  const auto slanted = static_cast<float>(std::sqrt(2.0) * spacing_);
  for (const int way : {1, -1}) {
    for (int i = 0; i < size(); ++i) {
      const int cell = way > 0 ? i : size() - 1 - i;
      if (!cells_[cell].open) continue;
      const auto room = [&](int column, int row) {
        return cells_[beside(cell, way * column, way * row)].room;
      };
      cells_[cell].room =
          std::min({cells_[cell].room, std::min(room(-1, 0), room(0, -1)) + straight,
                    std::min(room(-1, -1), room(1, -1)) + slanted});
    }
  }
}

int GroundMap::cell_at(const Vec3& place) const {
  const auto index = [&](int axis, int count) {
    return static_cast<int>(
        std::clamp(std::round((place[axis] - corner_[axis]) / spacing_), 0.0, count - 1.0));
  };
  return beside(0, index(0, columns_), index(1, rows_));
}

Vec3 GroundMap::place_of(int cell) const {
  const auto [row, column] = std::div(cell, columns_);
  return {corner_.x + column * spacing_, corner_.y + row * spacing_, cells_[cell].height};
}

std::vector<int> GroundMap::cells_near(const Vec3& place, double reach) const {
  const auto [first_row, first_column] = std::div(cell_at(place - Vec3{reach, reach, 0}), columns_);
  const auto [last_row, last_column] = std::div(cell_at(place + Vec3{reach, reach, 0}), columns_);
  std::vector<int> found;
  for (int row = std::max(first_row, 2); row <= std::min(last_row, rows_ - 3); ++row) {
    for (int column = std::max(first_column, 2); column <= std::min(last_column, columns_ - 3);
         ++column) {
      const Vec3 offset = place_of(beside(0, column, row)) - place;
      if (std::hypot(offset.x, offset.y) <= reach) found.push_back(beside(0, column, row));
    }
  }
  return found;
}

double GroundMap::cost(int cell) const {
  const Cell& here = cells_[cell];
  if (!here.open) return unlimited;
  const double steep = std::min(1.0, here.slope / tolerances_.max_slope);
  const double rough = std::min(1.0, here.roughness / tolerances_.max_roughness);
  const double tight =
      std::max(0.0, 1 - here.room / std::max(1.5 * tolerances_.radius, 2 * spacing_));
  return 1 +
         tolerances_.steepness * steep * steep * (tolerances_.steepness > 1 ? steep * steep : 1) +
         rough * rough + 4 * tight * tight + here.caution;
}

double GroundMap::cost_of_step(int from, int to, double length) const {
  return length * cost(to) +
         tolerances_.energy * std::max(0.F, cells_[to].height - cells_[from].height);
}

double GroundMap::cost_of_line(const Vec3& from, const Vec3& to) const {
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  const int count = 1 + static_cast<int>(2 * length / spacing_);
  double sum = 0;
  for (int i = 0, last = cell_at(from); i < count; ++i) {
    const int cell = cell_at(from + (i + 0.5) / count * (to - from));
    sum += cost_of_step(std::exchange(last, cell), cell, length / count);
  }
  return sum;
}

void GroundMap::shun(const Vec3& place, double radius, float caution) {
  for (const int cell : cells_near(place, radius)) cells_[cell].caution += caution;
}

void GroundMap::vary(Random& random) {
  tolerances_.steepness = std::pow(300, random.uniform());
  tolerances_.max_roughness *= std::pow(0.3, random.uniform());
  const double wavelength = tolerances_.radius * random.uniform(8, 30);
  std::array<Vec3, 3> waves;
  for (Vec3& wave : waves)
    wave = rotation({0, 0, 1}, random.uniform(0, pi)) *
           Vec3{2 * pi / wavelength, 0, random.uniform(0, 2 * pi)};
  const double strength = 2 * random.uniform();
  for (int cell = 0; cell < size(); ++cell) {
    if (!cells_[cell].open) continue;
    const Vec3 place = place_of(cell);
    for (const Vec3& wave : waves)
      cells_[cell].caution += static_cast<float>(
          strength * std::max(0.0, std::sin(wave.x * place.x + wave.y * place.y + wave.z)));
  }
}

void GroundMap::mark(const Vec3& place, double radius) {
  constexpr double widest = 12;  // Radii over which one slope counts as the same place.
  radius = std::max(radius, spacing_);
  shun(place, 3 * radius, 1);
  const int middle = cell_at(place);
  const double as_steep = 0.85 * cells_[middle].slope;
  const bool slope_to_blame = cells_[middle].slope > tolerances_.max_slope / 2 &&
                              cells_[middle].roughness < tolerances_.max_roughness / 2;
  std::vector<int> closing = cells_near(place, radius);
  for (const int cell : closing) cells_[cell].open = false;
  for (std::size_t i = 0; i < closing.size() && slope_to_blame; ++i) {
    for (const auto& [column, row] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const int next = beside(closing[i], column, row);
      const Vec3 offset = place_of(next) - place;
      if (!cells_[next].open || cells_[next].slope < as_steep ||
          std::hypot(offset.x, offset.y) > widest * radius) {
        continue;
      }
      cells_[next].open = false;
      closing.push_back(next);
    }
  }
  measure_room();
}

void GroundMap::clear(const Vec3& place, double radius) {
  for (const int cell : cells_near(place, std::max(radius, spacing_))) {
    cells_[cell].open = !std::isnan(cells_[cell].height);
  }
  measure_room();
}

}  // namespace wriggle::channel
