// The surface that a height field stands for. It passes through each height, has no crease along
// the edges of cells and does not overshoot at a cliff: a cubic Hermite patch on each cell, with
// the limited slopes of Fritsch and Butland (1984). All is in the field's own frame.
#pragma once

#include <wriggle/parameters.h>
#include <wriggle/shape.h>

#include <array>
#include <optional>

namespace wriggle {

/// It remembers the cells that it was last asked about, so each thread needs its own.
class __attribute__((visibility("default"))) HeightSurface {
 public:
  struct Spot {
    Vec3 point;
    Vec3 normal;
  };

  /// A plane that lies close over a piece of the surface.
  struct Cover : Spot {
    double curvature;  ///< 1/m. The piece bends no more sharply than this, in any direction.
  };

  /// The field must outlive it.
  explicit HeightSurface(const HeightField& field);

  [[nodiscard]] const HeightField& field() const { return field_; }

  /// The surface above or below (x, y); none beyond the field's edges.
  [[nodiscard]] std::optional<Spot> at(double x, double y);

  /// Of the surface within `half` of `centre` along x and y.
  [[nodiscard]] Cover cover(const Vec3& centre, const Vec3& half);

  /// Where the way from a point above the surface to one below it goes through.
  [[nodiscard]] std::optional<Spot> crossing(Vec3 above, Vec3 below);

  /// The first place where a ray meets the surface from above.
  [[nodiscard]] std::optional<Spot> cast(const Vec3& from, const Vec3& to);

 private:
  /// Slopes are for each cell, not each metre.
  struct Corner {
    double height;
    double along_x;
    double along_y;
  };

  /// The heights of one cell, as a cubic in x whose coefficients are cubics in y.
  using Patch = std::array<std::array<double, 4>, 4>;

  /// The first and last column, and the first and last row.
  using Window = std::array<int, 4>;

  [[nodiscard]] Corner corner(int column, int row) const;
  [[nodiscard]] Patch patch(int column, int row) const;
  void survey(const Window& window);

  const HeightField& field_;
  Vec3 half_;
  double columns_per_metre_;
  double rows_per_metre_;

  // Caches: the patches of any four by four cells, and the last window's cover and highest point.
  std::array<int, 16> cells_;
  std::array<Patch, 16> patches_;
  Window window_{};
  Cover cover_{};
  double top_ = 0;
};

}  // namespace wriggle
