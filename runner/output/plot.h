// Figures as SVG: black on white, in colours that survive colour blindness, with text left as text.
#pragma once

#include <string>
#include <vector>

namespace wriggle {

/// Points that are not finite are left out.
struct Curve {
  std::string name{};
  std::vector<double> x{};
  std::vector<double> y{};
  std::vector<double> low{};  ///< With `high`, a band round the curve; or empty.
  std::vector<double> high{};
  bool dots = false;  ///< In place of a line.
};

/// 1, 2 or 5 times a power of ten, and at least `rough`: the step from tick to tick.
double round_step(double rough);

std::string line_plot(const std::string& x_label, const std::string& y_label,
                      const std::vector<Curve>& curves);

/// One row of an `interval_plot`.
struct Interval {
  std::string name{};
  std::vector<double> samples{};
  double centre = 0;
  double low = 0;
  double high = 0;
};

/// For each row, its samples as dots and its estimate with a bar.
std::string interval_plot(const std::string& label, const std::vector<Interval>& rows);

/// A grid of values, row by row from the lowest y. Those that are not finite are left blank.
struct Tiles {
  struct Side {
    std::string name{};
    double low = 0;
    double high = 1;
    int count = 1;
  };

  Side x{};
  Side y{};
  std::vector<double> values{};
};

std::string tile_plot(const std::string& label, const Tiles& tiles);

}  // namespace wriggle
