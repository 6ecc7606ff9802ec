#include "runner/output/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "formats/plain_text.h"

namespace wriggle {
namespace {

constexpr double plot_width = 500;
constexpr double letter_width = 7.5;
constexpr std::size_t most_points = 4000;

/// Okabe and Ito's palette.
const char* colour(std::size_t index) {
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                               "#e69f00", "#56b4e9", "#000000"};
  return colours[index % colours.size()];
}

/// From dark blue through green to yellow, ever lighter, for 0 to 1.
std::string shade(double level) {
  constexpr std::array<std::array<double, 3>, 4> stops{
      {{50, 20, 90}, {45, 105, 145}, {55, 180, 120}, {250, 230, 60}}};
  const int below = std::clamp(static_cast<int>(3 * level), 0, 2);
  const auto part = [&](int i) {
    return std::lround(std::lerp(stops[below][i], stops[below + 1][i], 3 * level - below));
  };
  return fmt::format("#{:02x}{:02x}{:02x}", part(0), part(1), part(2));
}

/// From data to pixels, with round numbers at its ticks.
class Scale {
 public:
  void cover(const std::vector<double>& values) {
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      low_ = std::min(low_, value);
      high_ = std::max(high_, value);
    }
  }

  void lay_out(double from, double to) {
    if (low_ > high_) low_ = high_ = 0;
    if (high_ - low_ <= 1e-9 * std::abs(high_) + 1e-100) {
      const double margin = std::abs(high_) < 1e-100 ? 1 : std::abs(high_) / 10;
      low_ -= margin;
      high_ += margin;
    }
    step_ = round_step((high_ - low_) / 6);
    low_ = std::floor(low_ / step_ + 1e-9) * step_;
    high_ = std::ceil(high_ / step_ - 1e-9) * step_;
    from_ = from;
    to_ = to;
  }

  double operator()(double value) const {
    return from_ + (value - low_) / (high_ - low_) * (to_ - from_);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> all;
    for (int i = 0; i < 20 && low_ + i * step_ < high_ + step_ / 2; ++i) {
      all.push_back(std::round(low_ / step_ + i) * step_ + 0.0);
    }
    return all;
  }

 private:
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -low_;
  double step_ = 1;
  double from_ = 0;
  double to_ = 1;
};

class Svg {
 public:
  Svg(double width, double height)
      : text_(fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
            R"(font-family="Helvetica, Arial, sans-serif" font-size="13">)"
            "\n"
            R"(<rect width="100%" height="100%" fill="white"/>)"
            "\n",
            width, height)) {}

  void line(double x1, double y1, double x2, double y2, const char* stroke, double width = 1) {
    text_ += fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}" stroke-width="{}"/>)"
                         "\n",
                         x1, y1, x2, y2, stroke, width);
  }
  void dot(double x, double y, double radius, const char* fill, double opacity) {
    text_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" fill="{}" fill-opacity="{}"/>)"
                         "\n",
                         x, y, radius, fill, opacity);
  }
  void tile(double x1, double y1, double x2, double y2, const std::string& fill) {
    text_ += fmt::format(
        R"(<path d="M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}Z" fill="{4}" stroke="{4}" stroke-width="0.5"/>)"
        "\n",
        x1, y1, x2, y2, fill);
  }
  void label(double x, double y, std::string_view words, const char* anchor, int turn = 0) {
    text_ += fmt::format(
        R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" text-anchor="{}">{}</text>)svg"
        "\n",
        x, y, turn, anchor, xml_text(words));
  }
  void add(const std::string& element) { text_ += element + "\n"; }

  void x_axis(const Scale& x, double top, double bottom, const std::string& title) {
    const std::vector<double> ticks = x.ticks();
    for (const double tick : ticks) {
      line(x(tick), top, x(tick), bottom, "#e8e8e8");
      line(x(tick), bottom, x(tick), bottom + 5, "black");
      label(x(tick), bottom + 19, fmt::format("{:.10g}", tick), "middle");
    }
    line(x(ticks.front()), bottom, x(ticks.back()), bottom, "black");
    label((x(ticks.front()) + x(ticks.back())) / 2, bottom + 40, title, "middle");
  }

  void y_axis(const Scale& y, double left, double right, const std::string& title) {
    const std::vector<double> ticks = y.ticks();
    for (const double tick : ticks) {
      line(left, y(tick), right, y(tick), "#e8e8e8");
      line(left - 5, y(tick), left, y(tick), "black");
      label(left - 8, y(tick) + 4, fmt::format("{:.10g}", tick), "end");
    }
    line(left, y(ticks.front()), left, y(ticks.back()), "black");
    label(left - 58, (y(ticks.front()) + y(ticks.back())) / 2, title, "middle", -90);
  }

  [[nodiscard]] std::string finished() const { return text_ + "</svg>\n"; }

 private:
  std::string text_;
};

std::vector<std::string> points_of(const std::vector<double>& xs, const std::vector<double>& ys,
                                   const Scale& x, const Scale& y) {
  std::vector<std::string> points;
  const std::size_t stride = ys.size() / most_points + 1;
  for (std::size_t i = 0; i < ys.size(); ++i) {
    if ((i % stride == 0 || i + 1 == ys.size()) && std::isfinite(xs[i]) && std::isfinite(ys[i])) {
      points.push_back(fmt::format("{:.1f},{:.1f} ", x(xs[i]), y(ys[i])));
    }
  }
  return points;
}

std::string joined(const auto& first, const auto& last) {
  return std::accumulate(first, last, std::string());
}

double width_of_names(const auto& items) {
  std::size_t longest = 0;
  for (const auto& item : items) longest = std::max(longest, item.name.size());
  return letter_width * static_cast<double>(longest);
}

}  // namespace

double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
}

std::string line_plot(const std::string& x_label, const std::string& y_label,
                      const std::vector<Curve>& curves) {
  constexpr double left = 76;
  constexpr double top = 16;
  constexpr double bottom = 316;
  constexpr double right = left + plot_width;
  Scale x;
  Scale y;
  for (const Curve& curve : curves) {
    x.cover(curve.x);
    for (const auto* values : {&curve.y, &curve.low, &curve.high}) y.cover(*values);
  }
  x.lay_out(left, right);
  y.lay_out(bottom, top);

  Svg svg(right + 60 + width_of_names(curves),
          std::max(bottom + 52, 20 * static_cast<double>(curves.size() + 1)));
  svg.x_axis(x, top, bottom, x_label);
  svg.y_axis(y, left, right, y_label);

  for (std::size_t i = 0; const Curve& curve : curves) {
    const std::vector<std::string> low = points_of(curve.x, curve.low, x, y);
    const std::vector<std::string> high = points_of(curve.x, curve.high, x, y);
    const std::vector<std::string> middle = points_of(curve.x, curve.y, x, y);
    if (!low.empty()) {
      svg.add(fmt::format(R"(<polygon points="{}{}" fill="{}" fill-opacity="0.18"/>)",
                          joined(low.begin(), low.end()), joined(high.rbegin(), high.rend()),
                          colour(i)));
    }
    for (std::size_t k = 0; curve.dots && k < curve.y.size(); ++k) {
      if (std::isfinite(curve.x[k] + curve.y[k]))
        svg.dot(x(curve.x[k]), y(curve.y[k]), 3.5, colour(i), 0.8);
    }
    if (!curve.dots)
      svg.add(fmt::format(
          R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="1.8" stroke-linejoin="round"/>)",
          joined(middle.begin(), middle.end()), colour(i)));
    const double row = top + 8 + 20 * static_cast<double>(i);
    if (curve.dots) {
      svg.dot(right + 27, row, 3.5, colour(i), 0.8);
    } else {
      svg.line(right + 16, row, right + 38, row, colour(i), 2.5);
    }
    svg.label(right + 44, row + 4, curve.name, "start");
    ++i;
  }
  return svg.finished();
}

std::string interval_plot(const std::string& label, const std::vector<Interval>& rows) {
  constexpr double row_height = 44;
  const double left = 28 + width_of_names(rows);
  const double bottom = 10 + row_height * static_cast<double>(rows.size());
  Scale x;
  for (const Interval& row : rows) {
    x.cover(row.samples);
    x.cover({row.low, row.high});
  }
  x.lay_out(left, left + plot_width);

  Svg svg(left + plot_width + 30, bottom + 52);
  svg.x_axis(x, 10, bottom, label);
  for (std::size_t i = 0; const Interval& row : rows) {
    const double y = 10 + row_height * (static_cast<double>(i) + 0.5);
    svg.label(left - 14, y + 4, row.name, "end");
    // Steps of the golden ratio spread the dots evenly, and the same way each time.
    double spread = 0.5;
    for (const double sample : row.samples) {
      svg.dot(x(sample), y + 22 * (spread - 0.5), 3, colour(i), 0.45);
      spread = std::fmod(spread + 0.618034, 1);
    }
    if (std::isfinite(row.low) && std::isfinite(row.high)) {
      svg.line(x(row.low), y, x(row.high), y, "black", 1.6);
      for (const double end : {row.low, row.high})
        svg.line(x(end), y - 6, x(end), y + 6, "black", 1.6);
    }
    if (std::isfinite(row.centre)) svg.dot(x(row.centre), y, 4.5, "black", 1);
    ++i;
  }
  return svg.finished();
}

std::string tile_plot(const std::string& label, const Tiles& tiles) {
  constexpr double left = 76;
  constexpr double top = 16;
  constexpr double bottom = 376;
  constexpr double right = left + plot_width;
  constexpr double key = right + 90;
  Scale x;
  Scale y;
  Scale level;
  x.cover({tiles.x.low, tiles.x.high});
  y.cover({tiles.y.low, tiles.y.high});
  level.cover(tiles.values);
  x.lay_out(left, right);
  y.lay_out(bottom, top);
  level.lay_out(bottom, top);
  const auto shade_at = [](double height) { return shade((bottom - height) / (bottom - top)); };
  const auto edge = [](const Tiles::Side& side, int i) {
    return std::lerp(side.low, side.high, static_cast<double>(i) / side.count);
  };

  Svg svg(key + 36, bottom + 52);
  svg.x_axis(x, top, bottom, tiles.x.name);
  if (!tiles.y.name.empty()) svg.y_axis(y, left, right, tiles.y.name);
  for (int i = 0; i < std::ssize(tiles.values); ++i) {
    if (!std::isfinite(tiles.values[i])) continue;
    const auto [row, column] = std::div(i, tiles.x.count);
    svg.tile(x(edge(tiles.x, column)), y(edge(tiles.y, row)), x(edge(tiles.x, column + 1)),
             y(edge(tiles.y, row + 1)), shade_at(level(tiles.values[i])));
  }
  for (int height = top; height < bottom; height += 6)
    svg.tile(key, height, key + 18, height + 6, shade_at(height + 3));
  svg.y_axis(level, key, key, label);
  return svg.finished();
}

}  // namespace wriggle
