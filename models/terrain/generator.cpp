#include "models/terrain/generator.h"

#include <algorithm>

#include "formats/elevation.h"

namespace wriggle::terrain {
namespace {

constexpr Quantity length{.unit = "m", .limits = {1e-3, 1e6}};

constexpr double most_scattered_cells = 2e9;

bool declare_scatter(Parameters& p, std::string_view name, std::string_view help,
                     Recipe::Scatter& scatter) {
  return p.group(name, help, [&] {
    p.add("count", scatter.count, "How many are scattered.", {.limits = {0, 1e6}});
    p.add("radius", scatter.radius, "Theirs: one number, or the least and the most.", length);
    p.add("height", scatter.height, "A height or depth, as a share of the radius.",
          {.limits = {0, 100}, .usual = {0, 1}});
    p.add("at", scatter.at, "More of them, as rows of x, y and radius.", {.unit = "m"});
  });
}

void check_discs(const Parameters::Rows& rows, const std::string& key) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].size() == 3 && rows[i][2] > 0) continue;
    throw InvalidParameter(key + "." + std::to_string(i), "expected x, y and a radius above 0");
  }
}

/// Calls `visit(height, x, y)` for each point of the field within `reach` of a place, along x and
/// y.
template <class Visit>
void around(HeightField& field, double x, double y, double reach, const Visit& visit) {
  const Vec3 half = field.size() / 2;
  const auto index = [](double cells, int count) {
    return static_cast<int>(std::clamp(std::ceil(cells), 0.0, 1.0 * count));
  };
  const int left = index((x - reach + half.x) / field.cell_x, field.columns);
  const int right = index((x + reach + half.x) / field.cell_x, field.columns);
  const int far = index((y + reach + half.y) / field.cell_y, field.rows);
  for (int row = index((y - reach + half.y) / field.cell_y, field.rows); row < far; ++row) {
    for (int column = left; column < right; ++column) {
      visit(field.heights[field.index(column, row)], column * field.cell_x - half.x - x,
            row * field.cell_y - half.y - y);
    }
  }
}

/// Gradient noise (Perlin, 2002), within about ±0.5, with a wavelength of about 2.
double noise(double x, double y, std::uint64_t seed) {
  const double left = std::floor(x);
  const double near = std::floor(y);
  const auto ramp = [&](double column, double row) {
    const auto whole = [](double at) { return static_cast<std::uint64_t>(std::llrint(at)); };
    const std::uint64_t bits = Random{seed + whole(column) + (whole(row) << 32U)}.bits();
    const auto slope = [](std::uint64_t half) { return static_cast<double>(half) * 0x1p-31 - 1; };
    return slope(bits >> 32U) * (x - column) + slope(bits & 0xffffffffU) * (y - row);
  };
  const auto fade = [](double t) { return t * t * t * (10 + t * (6 * t - 15)); };
  const auto mix = [](double a, double b, double t) { return a + t * (b - a); };
  const double u = fade(x - left);
  return mix(mix(ramp(left, near), ramp(left + 1, near), u),
             mix(ramp(left, near + 1), ramp(left + 1, near + 1), u), fade(y - near));
}

// Profiles, of the distance from the centre in radii.

/// A bowl of depth 1 under its rim, and a skirt out to twice the radius.
double crater(double d) {
  constexpr double rim = 0.25;
  const auto bell = [](double t) { return (1 + std::cos(pi * std::clamp(t, 0.0, 1.0))) / 2; };
  return d < 1 ? rim - bell(d * d) : rim * bell(d - 1);
}
double mound(double d) { return d < 1 ? (1 + std::cos(pi * d)) / 2 : 0; }
double rock(double d) { return d < 1 ? std::pow(1 - d * d, 0.7) : 0; }

struct Feature {
  const char* key;
  double (*profile)(double);
  double reach;    ///< In radii.
  double stretch;  ///< The most that a scattered one is out of round.
};

void scatter_over(HeightField& field, const Recipe::Scatter& scatter, const Feature& feature,
                  const Parameters::Rows& clear, Random random) {
  const std::string key = feature.key;
  check_discs(scatter.at, key + ".at");
  if (scatter.radius.empty() || scatter.radius.size() > 2) {
    throw InvalidParameter(key + ".radius", "expected one number, or the least and the most");
  }
  const double across = 2 * feature.reach * std::ranges::max(scatter.radius);
  const double cells_each = std::min(across / field.cell_x, 1.0 * field.columns) *
                            std::min(across / field.cell_y, 1.0 * field.rows);
  if (scatter.count * cells_each > most_scattered_cells) {
    throw InvalidParameter(key,
                           "together they may cover 2 billion cells at most; make them fewer or "
                           "smaller, or raise 'cell'");
  }
  const auto add = [&](double x, double y, double radius, double stretch, double turn) {
    const Quat onto_axes = rotation({0, 0, 1}, turn);
    around(field, x, y, feature.reach * radius, [&](float& height, double dx, double dy) {
      const Vec3 own = onto_axes * Vec3{dx, dy, 0};
      const double d = std::hypot(own.x, stretch * own.y) / radius;
      height += static_cast<float>(scatter.height * radius * feature.profile(d));
    });
  };
  for (const std::vector<double>& row : scatter.at) add(row[0], row[1], row[2], 1, 0);

  const Vec3 half = field.size() / 2;
  for (int i = 0; i < scatter.count; ++i) {
    const double x = random.uniform(-half.x, half.x);
    const double y = random.uniform(-half.y, half.y);
    // Small ones are the more common.
    const double radius = scatter.radius[0] * std::pow(scatter.radius.back() / scatter.radius[0],
                                                       std::pow(random.uniform(), 1.5));
    const double stretch = random.uniform(1, feature.stretch);
    const double turn = random.uniform(0, pi);
    if (std::ranges::none_of(clear, [&](const std::vector<double>& disc) {
          return std::hypot(x - disc[0], y - disc[1]) < disc[2] + feature.reach * radius;
        })) {
      add(x, y, radius, stretch, turn);
    }
  }
}

}  // namespace

bool Recipe::declare(Parameters& p) {
  const std::array given{
      p.add("size", size, "Of generated ground, along x and y.", length),
      p.add("slope", slope, "Its rise toward +x.", {.unit = "rad", .limits = {-1.5, 1.5}}),
      p.group("hills", "Rolling ground.",
              [&] {
                p.add("height", hill_height, "About that from a valley to a top.",
                      {.unit = "m", .limits = {0, 1e5}, .usual = {0, 2}});
                p.add("wavelength", wavelength, "About that from one top to the next.", length);
              }),
      declare_scatter(p, "craters", "Bowls with raised rims.", craters),
      declare_scatter(p, "mounds", "Single smooth hills.", mounds),
      declare_scatter(p, "rocks", "Steep lumps. Each needs to be a few cells wide.", rocks),
      p.group("steps", "A flight that rises toward +x from x = 0.",
              [&] {
                p.add("count", steps, "How many.", {.limits = {0, 1e6}});
                p.add("height", step_height, "Of each.", {.unit = "m", .usual = {0, 0.5}});
                p.add("depth", step_depth, "Of each.", length);
              }),
      p.add("clear", clear, "Rows of x, y and radius, within which nothing is scattered.",
            {.unit = "m"})};
  return std::ranges::count(given, true) > 0;
}

void Recipe::generate(HeightField& field, Random random) const {
  if (size.empty() || size.size() > 2) throw InvalidParameter("size", "expected one number or two");
  check_discs(clear, "clear");
  const double columns = 1 + std::max(1.0, std::round(size[0] / field.cell_x));
  const double rows = 1 + std::max(1.0, std::round(size.back() / field.cell_y));
  if (columns * rows > Elevation::most_cells) {
    throw InvalidParameter("size", "that is more than 16384 by 16384 cells; raise 'cell'");
  }
  field.columns = static_cast<int>(columns);
  field.rows = static_cast<int>(rows);
  field.heights.resize(field.index(0, field.rows));

  const std::uint64_t seed = random.split(0).bits();
  const double rise = std::tan(slope);
  around(field, 0, 0, unlimited, [&](float& height, double x, double y) {
    double z =
        rise * x + step_height * std::clamp(std::ceil(x / step_depth - 1e-9), 0.0, 1.0 * steps);
    // The octaves are turned and shifted against each other, which hides the lattice.
    for (int octave = 0; octave < 3 && hill_height > 0; ++octave) {
      const double scale = (2 << octave) / wavelength;
      z +=
          hill_height / (1 + 2 * octave * octave) * noise(scale * x + 0.37, scale * y + 0.61, seed);
      std::tie(x, y) = std::pair(0.8 * x - 0.6 * y + wavelength, 0.6 * x + 0.8 * y);
    }
    height = static_cast<float>(z);
  });
  scatter_over(field, craters, {"craters", crater, 2, 1}, clear, random.split(1));
  scatter_over(field, mounds, {"mounds", mound, 1, 1.5}, clear, random.split(2));
  scatter_over(field, rocks, {"rocks", rock, 1, 1.6}, clear, random.split(3));
}

}  // namespace wriggle::terrain
