#include "physics/relief.h"

#include <algorithm>
#include <cstddef>

namespace wriggle {
namespace {

/// The harmonic mean of the slopes to either side, or level at a peak.
double limited(double before, double after) {
  return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

/// The slope at one of `count` heights that lie `stride` apart.
double slope_at(const float* here, int index, int count, std::ptrdiff_t stride) {
  const auto rise = [stride](const float* from) { return double{from[stride]} - from[0]; };
  if (index == 0) return rise(here);
  return index + 1 == count ? rise(here - stride) : limited(rise(here - stride), rise(here));
}

struct Sloped {
  double value;
  double slope;
};

inline Sloped hermite(const Sloped& a, const Sloped& b, double t) {
  const double rise = b.value - a.value;
  const double second = 3 * rise - 2 * a.slope - b.slope;
  const double third = a.slope + b.slope - 2 * rise;
  return {a.value + t * (a.slope + t * (second + t * third)),
          a.slope + t * (2 * second + 3 * t * third)};
}

}  // namespace

Relief::Relief(const HeightField& field)
    : field_(field),
      half_(0.5 * field.size()),
      columns_per_metre_(1 / field.cell_x),
      rows_per_metre_(1 / field.cell_y) {}

Relief::Corner Relief::corner(int column, int row) const {
  const float* here = &field_.heights[field_.index(column, row)];
  return {*here, slope_at(here, column, field_.columns, 1),
          slope_at(here, row, field_.rows, field_.columns)};
}

std::optional<Relief::Spot> Relief::at(double x, double y) {
  if (!(std::abs(x) <= half_.x && std::abs(y) <= half_.y)) return {};
  double u = (x + half_.x) * columns_per_metre_;
  double v = (y + half_.y) * rows_per_metre_;
  const int column = std::min(static_cast<int>(u), field_.columns - 2);
  const int row = std::min(static_cast<int>(v), field_.rows - 2);
  u -= column;
  v -= row;
  if (column != cell_[0] || row != cell_[1]) {
    cell_ = {column, row};
    for (int i = 0; i < 4; ++i) corners_[i] = corner(column + i % 2, row + i / 2);
  }

  // Along x on the cell's two edges, for the height and for the slope in y; then across.
  std::array<Sloped, 2> heights{};
  std::array<Sloped, 2> slopes{};
  for (std::size_t edge = 0; edge < 2; ++edge) {
    const Corner& a = corners_[2 * edge];
    const Corner& b = corners_[2 * edge + 1];
    heights[edge] = hermite({a.height, a.along_x}, {b.height, b.along_x}, u);
    slopes[edge] = hermite({a.along_y, 0}, {b.along_y, 0}, u);
  }
  const Sloped z =
      hermite({heights[0].value, slopes[0].value}, {heights[1].value, slopes[1].value}, v);
  const double along_x =
      hermite({heights[0].slope, slopes[0].slope}, {heights[1].slope, slopes[1].slope}, v).value;
  const Vec3 up{-along_x * columns_per_metre_, -z.slope * rows_per_metre_, 1};
  return Spot{{x, y, z.value}, (1 / norm(up)) * up};
}

Relief::Spot Relief::cover(const Vec3& centre, const Vec3& half) const {
  constexpr int most_scanned = 4096;
  const auto span_of = [&](int axis, double per_metre, int count) {
    const auto index = [&](double at) {
      return static_cast<int>(std::clamp((at + half_[axis]) * per_metre, 0.0, count - 2.0));
    };
    return std::array{index(centre[axis] - half[axis]), index(centre[axis] + half[axis]) + 1};
  };
  const auto [left, right] = span_of(0, columns_per_metre_, field_.columns);
  const auto [near, far] = span_of(1, rows_per_metre_, field_.rows);
  if ((right - left) * (far - near) > most_scanned) return {{0, 0, field_.highest}, {0, 0, 1}};

  // The slopes are those between the corners. A patch can bulge by a part of the grid's bend.
  const auto height = [&](int column, int row) {
    return field_.heights[field_.index(column, row)];
  };
  const float slant = height(right, far) - height(left, near);
  const float other = height(right, near) - height(left, far);
  const float along_x = (slant + other) / static_cast<float>(2 * (right - left));
  const float along_y = (slant - other) / static_cast<float>(2 * (far - near));
  const auto residual = [&](int column, int row) {
    return height(column, row) - along_x * static_cast<float>(column - left) -
           along_y * static_cast<float>(row - near);
  };
  float highest = residual(left, near);
  float top = field_.lowest;
  float bend = 0;
  for (int row = near; row <= far; ++row) {
    const std::ptrdiff_t up = row > 0 && row + 1 < field_.rows ? field_.columns : 0;
    for (int column = left; column <= right; ++column) {
      const std::ptrdiff_t side = column > 0 && column + 1 < field_.columns ? 1 : 0;
      const float* here = &field_.heights[field_.index(column, row)];
      highest = std::max(highest, residual(column, row));
      top = std::max(top, *here);
      bend = std::max(bend, std::abs(here[side] + here[-side] - 2 * *here) +
                                std::abs(here[up] + here[-up] - 2 * *here));
    }
  }
  const Vec3 corner{left * field_.cell_x - half_.x, near * field_.cell_y - half_.y,
                    highest + 0.3 * bend + 1e-5};
  const Vec3 up{-along_x * columns_per_metre_, -along_y * rows_per_metre_, 1};
  if (dot(corner - centre, up) > top - centre.z) return {{0, 0, top}, {0, 0, 1}};
  return {corner, normalized(up)};
}

std::optional<Relief::Spot> Relief::crossing(Vec3 above, Vec3 below) {
  for (int i = 0; i < 30; ++i) {
    const Vec3 middle = 0.5 * (above + below);
    const std::optional<Spot> spot = at(middle.x, middle.y);
    (spot && middle.z < spot->point.z ? below : above) = middle;
  }
  return at(below.x, below.y);
}

std::optional<Relief::Spot> Relief::cast(const Vec3& from, const Vec3& to) {
  const Vec3 ray = to - from;
  if (ray.x == 0 && ray.y == 0) {
    const std::optional<Spot> spot = at(from.x, from.y);
    return spot && from.z >= spot->point.z && to.z < spot->point.z ? spot : std::nullopt;
  }

  // Keep the stretch within the field's box, and walk along it by half a cell.
  const Vec3 low{-half_.x, -half_.y, field_.lowest - 1.0};
  const Vec3 high{half_.x, half_.y, field_.highest + 1.0};
  Range within{0, 1};
  for (int axis = 0; axis < 3; ++axis) {
    if (ray[axis] == 0) continue;
    const auto [enter, leave] =
        std::minmax({(low[axis] - from[axis]) / ray[axis], (high[axis] - from[axis]) / ray[axis]});
    within = {std::max(within.min, enter), std::min(within.max, leave)};
  }
  if (!(within.min < within.max)) return {};
  const double cells = std::hypot(ray.x * columns_per_metre_, ray.y * rows_per_metre_);
  const int steps = 1 + static_cast<int>(std::min(1e6, 2 * cells * (within.max - within.min)));
  std::optional<Vec3> above;
  for (int step = 0; step <= steps; ++step) {
    const Vec3 point = from + std::lerp(within.min, within.max, 1.0 * step / steps) * ray;
    const std::optional<Spot> spot = at(point.x, point.y);
    if (!spot) continue;
    if (point.z >= spot->point.z) {
      above = point;
    } else if (above) {
      return crossing(*above, point);
    }
  }
  return {};
}

Mesh Relief::mesh(int most) {
  // A small field is drawn finer than its cells, so that its curves show.
  const int pieces = std::clamp((most - 1) / (std::max(field_.columns, field_.rows) - 1), 1, 4);
  const int columns = std::min(most, (field_.columns - 1) * pieces + 1);
  const int rows = std::min(most, (field_.rows - 1) * pieces + 1);
  Mesh mesh;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      mesh.vertices.push_back(at(std::lerp(-half_.x, half_.x, column / (columns - 1.0)),
                                 std::lerp(-half_.y, half_.y, row / (rows - 1.0)))
                                  ->point);
      if (row == 0 || column == 0) continue;
      const int here = row * columns + column;
      mesh.triangles.push_back({here - columns - 1, here - columns, here});
      mesh.triangles.push_back({here - columns - 1, here, here - 1});
    }
  }
  return mesh;
}

}  // namespace wriggle
