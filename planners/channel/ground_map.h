// The ground between a start and a goal, as a grid of places where a vehicle's middle may be.
#pragma once

#include <wriggle/parameters.h>
#include <wriggle/random.h>

#include <array>
#include <functional>
#include <optional>
#include <vector>

namespace wriggle::channel {

/// What a vehicle can take.
struct Tolerances {
  double radius = 0.5;         ///< m, of the disc that it needs.
  double max_slope = 0.45;     ///< rad, of the plane that fits the ground under that disc.
  double max_roughness = 0.2;  ///< m, from the lowest to the highest point about that plane.
  double steepness = 1;        ///< The cost of a metre at `max_slope`, besides its length.
  double energy = 0;           ///< The cost of a metre of climb.
};

class GroundMap {
 public:
  struct Cell {
    float height = 0;     ///< NaN where there is no ground.
    float slope = 0;      ///< rad
    float roughness = 0;  ///< m
    float room = 0;       ///< m to the nearest cell that is closed.
    float caution = 0;    ///< Added to the cost of each metre.
    bool open = false;
  };
  using Heights = std::function<std::optional<double>(double x, double y)>;

  /// Covers a rectangle, in cells as fine as the vehicle needs or as `most_cells` allows.
  GroundMap(const Heights& heights, const Range& x, const Range& y, const Tolerances& tolerances,
            double most_cells);

  [[nodiscard]] const Tolerances& tolerances() const { return tolerances_; }
  [[nodiscard]] double spacing() const { return spacing_; }
  [[nodiscard]] int size() const { return static_cast<int>(cells_.size()); }
  [[nodiscard]] const Cell& operator[](int cell) const { return cells_[cell]; }

  /// The nearest cell. Those at the map's edge are closed, two deep.
  [[nodiscard]] int cell_at(const Vec3& place) const;
  [[nodiscard]] int beside(int cell, int columns, int rows) const {
    return cell + rows * columns_ + columns;
  }
  [[nodiscard]] Vec3 place_of(int cell) const;
  [[nodiscard]] std::vector<int> cells_near(const Vec3& place, double reach) const;

  /// For each metre driven over a cell; unlimited if it is closed.
  [[nodiscard]] double cost(int cell) const;

  /// With its climbs, since braking recovers nothing.
  [[nodiscard]] double cost_of_step(int from, int to, double length) const;
  [[nodiscard]] double cost_of_line(const Vec3& from, const Vec3& to) const;

  /// Makes it another, equally likely view of the same ground: slopes matter more or less, and some
  /// places are shunned.
  void vary(Random& random);
  /// Makes the ground round a place costly.
  void shun(const Vec3& place, double radius, float caution);

  /// Closes a disc, and what joins it and is as steep, and makes the ground round that costly.
  void mark(const Vec3& place, double radius);

  /// Opens a disc in any case, as where the vehicle already stands.
  void clear(const Vec3& place, double radius);

 private:
  void judge(int cell, const std::vector<std::array<int, 2>>& footprint);
  void measure_room();

  Tolerances tolerances_;
  double spacing_;
  Vec3 corner_;
  int columns_;
  int rows_;
  int border_;
  std::vector<Cell> cells_;
};

}  // namespace wriggle::channel
