// A height field in lanes: the surface of collision/height_surface.h, with nothing remembered.
#pragma once

#include "physics/lanes/convex.h"

namespace wriggle::native {

template <class T>
struct GroundPoint {
  Vector<T> point, normal;
  Mask<T> inside;  ///< Over the field, and not far under it.
};

/// The value and the slope at `t` of the cubic with these values and slopes at 0 and 1.
template <class T>
struct Hermite {
  T value, slope;

  WRIGGLE_INLINE Hermite(T start, T start_slope, T end, T end_slope, T t) {
    const T cubic = nmad(T(2), end - start, start_slope + end_slope);
    const T square = end - start - start_slope - cubic;
    value = mad(t, mad(t, mad(t, cubic, square), start_slope), start);
    slope = mad(t, mad(T(3) * t, cubic, square + square), start_slope);
  }
};

/// Where a point of the field's frame is, in cells.
template <class T>
WRIGGLE_INLINE Vector<T> in_cells(const ShapeData& field, const Vector<T>& point) {
  return {mad(point.x, T(1 / field.cell_x), T(0.5 * (field.columns - 1))),
          mad(point.y, T(1 / field.cell_y), T(0.5 * (field.rows - 1))), point.z};
}

/// Whether a ball might reach the surface, from one height and the field's steepest slope.
template <class T>
WRIGGLE_INLINE Mask<T> near_field(const Solid<T>& ground, const Vector<T>& centre, T radius) {
  const ShapeData& field = ground.data;
  const Vector<T> p = in_cells<T>(field, ground.axes.back(centre - ground.centre));
  const T height =
      gather(field.numbers, field.columns, floor(clamp(p.y + T(0.5), T(0), T(field.rows - 1))),
             floor(clamp(p.x + T(0.5), T(0), T(field.columns - 1))));
  const T slope = T(field.steepness);
  return p.z - height <= mad(radius, sqrt(mad(slope, slope, T(1))),
                             slope * T(0.5F * (field.cell_x + field.cell_y)));
}

/// 1/m. Within `radius` of a point, the surface bends no more sharply.
template <class T>
WRIGGLE_KERNEL T curvature_near(const Solid<T>& ground, const Vector<T>& point, T radius) {
  const ShapeData& field = ground.data;
  const Vector<T> p = in_cells<T>(field, ground.axes.back(point - ground.centre));
  const T column = clamp(p.x, T(0), T(field.columns - 1));
  const T row = clamp(p.y, T(0), T(field.rows - 1));
  const T cells = radius * T(1 / min(field.cell_x, field.cell_y));
  T index = T(0);
  Mask<T> wider = T(0) < T(1);
  for (int tile = finest_tile, first = 0; any(wider); tile *= 2) {
    const int columns = (field.columns - 1) / tile + 1;
    const int count = columns * ((field.rows - 1) / tile + 1);
    const T place = mad(floor(row * T(1.0 / tile)), T(columns), floor(column * T(1.0 / tile)));
    index = select(wider, place + T(first), index);
    if (count == 1) break;
    wider = wider && cells > T(tile);
    first += count;
  }
  return gather(field.curvatures, 0, T(0), index);
}

/// The surface above or below a point.
template <class T>
WRIGGLE_KERNEL GroundPoint<T> ground_at(const Solid<T>& ground, const Vector<T>& point) {
  const ShapeData& field = ground.data;
  const Vector<T> own = ground.axes.back(point - ground.centre);
  const Vector<T> p = in_cells<T>(field, own);
  const T last_column = T(field.columns - 1);
  const T last_row = T(field.rows - 1);
  const T column = floor(clamp(p.x, T(0), last_column - T(1)));
  const T row = floor(clamp(p.y, T(0), last_row - T(1)));
  const T columns[4] = {max(column - T(1), T(0)), column, column + T(1),
                        min(column + T(2), last_column)};
  const T rows[4] = {max(row - T(1), T(0)), row, row + T(1), min(row + T(2), last_row)};
  T window[4][4];
  const bool at_side = any(columns[3] - columns[0] < T(3));
  for (int j = 0; j < 4; ++j) {
    if (!at_side) gather_four(field.numbers, field.columns, rows[j], columns[0], window[j]);
    for (int i = 0; i < 4 && at_side; ++i)
      window[j][i] = gather(field.numbers, field.columns, rows[j], columns[i]);
  }
  const auto height = [&](int i, int j) { return window[j][i]; };
  // The harmonic mean of the slopes inside the cell and outside it, or level at a peak.
  const auto limited = [](T inner, T outer, Mask<T> has_outer) {
    const T product = inner * outer;
    return select(has_outer, select(product > T(0), (product + product) / (inner + outer), T(0)),
                  inner);
  };

  const T h[2][2] = {{height(1, 1), height(2, 1)}, {height(1, 2), height(2, 2)}};
  const T u = p.x - column;
  const T v = p.y - row;
  const auto heights_along = [&](int j) {
    const T rise = h[j][1] - h[j][0];
    return Hermite<T>(h[j][0], limited(rise, h[j][0] - height(0, j + 1), columns[0] < columns[1]),
                      h[j][1], limited(rise, height(3, j + 1) - h[j][1], columns[2] < columns[3]),
                      u);
  };
  const auto slopes_along = [&](int j) {
    const auto slope = [&](int i) {
      const T outer = j == 0 ? h[0][i] - height(i + 1, 0) : height(i + 1, 3) - h[1][i];
      return limited(h[1][i] - h[0][i], outer, rows[2 * j] < rows[2 * j + 1]);
    };
    return Hermite<T>(slope(0), T(0), slope(1), T(0), u);
  };
  const Hermite<T> edges[4] = {heights_along(0), slopes_along(0), heights_along(1),
                               slopes_along(1)};
  const Hermite<T> z(edges[0].value, edges[1].value, edges[2].value, edges[3].value, v);
  const Hermite<T> rise(edges[0].slope, edges[1].slope, edges[2].slope, edges[3].slope, v);
  const Vector<T> up{rise.value * T(-1 / field.cell_x), z.slope * T(-1 / field.cell_y), T(1)};

  constexpr float thickness = 1;  // m, as in single runs.
  const Mask<T> inside = p.x >= T(0) && p.x <= last_column && p.y >= T(0) && p.y <= last_row &&
                         own.z >= T(field.lowest - thickness);
  return {mad(select(inside, z.value - own.z, T(0)), ground.axes.z, point),
          select(inside, ground.axes * ((T(1) / norm(up)) * up), ground.axes.z), inside};
}

}  // namespace wriggle::native
