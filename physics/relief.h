// The surface that a height field stands for. It passes through each height, has no crease along
// the edges of cells and does not overshoot at a cliff: a cubic Hermite patch on each cell, with
// the limited slopes of Fritsch and Butland (1984). All is in the field's own frame.
#pragma once

#include <wriggle/parameters.h>
#include <wriggle/shape.h>

#include <array>
#include <optional>

namespace wriggle {

/// It remembers the last cell that it was asked about, so each thread needs its own.
class __attribute__((visibility("default"))) Relief {
 public:
  struct Spot {
    Vec3 point;
    Vec3 normal;
  };

  /// The field must outlive it.
  explicit Relief(const HeightField& field);

  /// The surface above or below (x, y); none beyond the field's edges.
  [[nodiscard]] std::optional<Spot> at(double x, double y);

  /// A plane that lies close over the surface, within `half` of `centre` along x and y.
  [[nodiscard]] Spot cover(const Vec3& centre, const Vec3& half) const;

  /// Where the way from a point above the surface to one below it goes through.
  [[nodiscard]] std::optional<Spot> crossing(Vec3 above, Vec3 below);

  /// The first place where a ray meets the surface from above.
  [[nodiscard]] std::optional<Spot> cast(const Vec3& from, const Vec3& to);

  /// For drawing, with at most `most` vertices along each side.
  [[nodiscard]] Mesh mesh(int most = 320);

 private:
  /// Slopes are for each cell, not each metre.
  struct Corner {
    double height;
    double along_x;
    double along_y;
  };

  [[nodiscard]] Corner corner(int column, int row) const;

  const HeightField& field_;
  Vec3 half_;
  double columns_per_metre_;
  double rows_per_metre_;
  std::array<int, 2> cell_{-1, -1};
  std::array<Corner, 4> corners_{};
};

}  // namespace wriggle
