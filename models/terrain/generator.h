// Ground that is made up: the sum of a slope, hills, craters, mounds, rocks and steps.
#pragma once

#include <wriggle/parameters.h>
#include <wriggle/random.h>
#include <wriggle/shape.h>

namespace wriggle::terrain {

struct Recipe {
  /// Round features: `count` scattered ones, and those placed by rows of x, y and radius.
  struct Scatter {
    int count = 0;
    std::vector<double> radius{};
    double height = 0;  ///< For each metre of radius.
    Parameters::Rows at{};

    bool operator==(const Scatter&) const = default;
  };

  std::vector<double> size{20};
  double slope = 0;
  double hill_height = 0;
  double wavelength = 6;
  Scatter craters{.radius = {1, 3}, .height = 0.3};
  Scatter mounds{.radius = {1, 3}, .height = 0.3};
  Scatter rocks{.radius = {0.15, 0.35}, .height = 0.5};
  int steps = 0;
  double step_height = 0.15;
  double step_depth = 1;
  Parameters::Rows clear{};

  bool operator==(const Recipe&) const = default;

  /// Returns whether the scene gives any of the keys.
  bool declare(Parameters& parameters);

  /// Sets a field's size and heights; its cells are given. Throws InvalidParameter.
  void generate(HeightField& field, Random random) const;
};

}  // namespace wriggle::terrain
