#include "physics/collision/height_surface.h"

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

using Cubic = std::array<double, 4>;

/// The cubic with these values and slopes at 0 and 1.
Cubic hermite(double start, double start_slope, double end, double end_slope) {
  const double rise = end - start;
  return {start, start_slope, 3 * rise - 2 * start_slope - end_slope,
          start_slope + end_slope - 2 * rise};
}

double value_of(const Cubic& c, double t) { return c[0] + t * c[1] + t * t * (c[2] + t * c[3]); }
double slope_of(const Cubic& c, double t) { return c[1] + t * (2 * c[2] + 3 * t * c[3]); }

}  // namespace

HeightSurface::HeightSurface(const HeightField& field)
    : field_(field),
      half_(0.5 * field.size()),
      columns_per_metre_(1 / field.cell_x),
      rows_per_metre_(1 / field.cell_y) {
  cells_.fill(-1);
}

HeightSurface::Corner HeightSurface::corner(int column, int row) const {
  const float* here = &field_.heights[field_.index(column, row)];
  return {*here, slope_at(here, column, field_.columns, 1),
          slope_at(here, row, field_.rows, field_.columns)};
}

// Along x on the cell's two edges, for the height and for the slope in y; then across.
HeightSurface::Patch HeightSurface::patch(int column, int row) const {
  std::array<Cubic, 2> heights{};
  std::array<Cubic, 2> slopes{};
  for (int edge = 0; edge < 2; ++edge) {
    const Corner a = corner(column, row + edge);
    const Corner b = corner(column + 1, row + edge);
    heights[edge] = hermite(a.height, a.along_x, b.height, b.along_x);
    slopes[edge] = hermite(a.along_y, 0, b.along_y, 0);
  }
  Patch terms;
  for (std::size_t i = 0; i < 4; ++i)
    terms[i] = hermite(heights[0][i], slopes[0][i], heights[1][i], slopes[1][i]);
  return terms;
}

std::optional<HeightSurface::Spot> HeightSurface::at(double x, double y) {
  if (!(std::abs(x) <= half_.x && std::abs(y) <= half_.y)) return {};
  double u = (x + half_.x) * columns_per_metre_;
  double v = (y + half_.y) * rows_per_metre_;
  const int column = std::min(static_cast<int>(u), field_.columns - 2);
  const int row = std::min(static_cast<int>(v), field_.rows - 2);
  u -= column;
  v -= row;
  const int slot = column % 4 + 4 * (row % 4);
  if (const int cell = column + row * field_.columns; cells_[slot] != cell) {
    cells_[slot] = cell;
    patches_[slot] = patch(column, row);
  }

  Cubic height;
  Cubic rise;
  for (std::size_t i = 0; i < 4; ++i) {
    height[i] = value_of(patches_[slot][i], v);
    rise[i] = slope_of(patches_[slot][i], v);
  }
  const Vec3 up{-slope_of(height, u) * columns_per_metre_, -value_of(rise, u) * rows_per_metre_, 1};
  return Spot{{x, y, value_of(height, u)}, (1 / norm(up)) * up};
}

HeightSurface::Cover HeightSurface::cover(const Vec3& centre, const Vec3& half) {
  constexpr int most_scanned = 4096;
  const auto span_of = [&](int axis, double per_metre, int count) {
    const auto index = [&](double at) {
      return static_cast<int>(std::min(std::max(0.0, (at + half_[axis]) * per_metre), count - 2.0));
    };
    return std::array{index(centre[axis] - half[axis]), index(centre[axis] + half[axis]) + 1};
  };
  const auto [left, right] = span_of(0, columns_per_metre_, field_.columns);
  const auto [near, far] = span_of(1, rows_per_metre_, field_.rows);
  if ((right - left) * (far - near) > most_scanned)
    return {{{0, 0, field_.highest}, {0, 0, 1}}, unlimited};
  if (const Window window{left, right, near, far}; window != window_) survey(window);
  if (dot(cover_.point - centre, cover_.normal) > (top_ - centre.z) * cover_.normal.z) {
    return {{{0, 0, top_}, {0, 0, 1}}, cover_.curvature};
  }
  return cover_;
}

// The slopes are those between the corners. A patch can bulge by a part of the grid's bend.
void HeightSurface::survey(const Window& window) {
  const int left = window[0];
  const int right = window[1];
  const int near = window[2];
  const int far = window[3];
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
  float twist = 0;
  for (int row = near; row <= far; ++row) {
    const std::ptrdiff_t up = row > 0 && row + 1 < field_.rows ? field_.columns : 0;
    const std::ptrdiff_t ahead = row < far ? field_.columns : 0;
    for (int column = left; column <= right; ++column) {
      const std::ptrdiff_t side = column > 0 && column + 1 < field_.columns ? 1 : 0;
      const float* here = &field_.heights[field_.index(column, row)];
      highest = std::max(highest, residual(column, row));
      top = std::max(top, *here);
      bend = std::max(bend, std::abs(here[side] + here[-side] - 2 * *here) +
                                std::abs(here[up] + here[-up] - 2 * *here));
      if (column < right)
        twist = std::max(twist, std::abs(here[ahead + 1] - here[ahead] - (here[1] - *here)));
    }
  }
  window_ = window;
  top_ = top;
  cover_.point = {left * field_.cell_x - half_.x, near * field_.cell_y - half_.y,
                  highest + 0.3 * bend + 1e-5};
  cover_.normal = normalized(Vec3{-along_x * columns_per_metre_, -along_y * rows_per_metre_, 1});

  // A limited slope is within one bend of its cell's, so a cubic's second derivative is within six.
  const double per_metre = std::max(columns_per_metre_, rows_per_metre_);
  cover_.curvature = (6 * bend + 3 * twist) * per_metre * per_metre;
}

std::optional<HeightSurface::Spot> HeightSurface::crossing(Vec3 above, Vec3 below) {
  for (int i = 0; i < 30; ++i) {
    const Vec3 middle = 0.5 * (above + below);
    const std::optional<Spot> spot = at(middle.x, middle.y);
    (spot && middle.z < spot->point.z ? below : above) = middle;
  }
  return at(below.x, below.y);
}

std::optional<HeightSurface::Spot> HeightSurface::cast(const Vec3& from, const Vec3& to) {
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

}  // namespace wriggle
