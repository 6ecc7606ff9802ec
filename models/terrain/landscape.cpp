#include "models/terrain/landscape.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>

namespace wriggle::terrain {
namespace fs = std::filesystem;

void Survey::declare_reading(Parameters& p) {
  p.add("crop", crop,
        "The part of the file to use: its first column and row, from 0 at the top left, and how "
        "many columns and rows.",
        {.limits = {0, 1e9}});
  p.add("planet_radius", planet_radius,
        "Says that the file's cells are degrees on a planet of this radius. A GeoTIFF says so "
        "itself.",
        {.unit = "m", .limits = {0, 1e9}});
  p.add("height_unit", height_unit,
        "The length of one unit of the file's heights, such as 0.3048 for feet. With 0 it is the "
        "unit that the file names, or else a metre.",
        {.unit = "m", .limits = {0, 1e4}});
}

Elevation Survey::read(const std::string& file, std::vector<std::string>& warnings) const {
  Window window;
  if (!crop.empty()) {
    if (crop.size() != 4 || crop[2] < 2 || crop[3] < 2 ||
        std::ranges::any_of(crop, [](double count) { return count != std::floor(count); })) {
      throw InvalidParameter(
          "crop", "expected four whole numbers: a column, a row, and 2 or more columns and rows");
    }
    window = {static_cast<int>(crop[0]), static_cast<int>(crop[1]), static_cast<int>(crop[2]),
              static_cast<int>(crop[3])};
  }
  Elevation grid = read_elevation(file, window, height_unit);
  warnings.insert(warnings.end(), grid.warnings.begin(), grid.warnings.end());
  const bool doubtful = grid.cell && !grid.placed;
  if (planet_radius > 0) {
    if (!doubtful || std::abs(grid.latitude) >= 90) {
      throw InvalidParameter("planet_radius",
                             "this is for a file in degrees that names no coordinate system");
    }
    grid.lay_on_planet(planet_radius);
  } else if (doubtful && (*grid.cell)[0] < 0.005) {
    warnings.push_back(
        fmt::format("{}: cells of {:g} are taken as metres. If they are degrees, give "
                    "'planet_radius'",
                    file, (*grid.cell)[0]));
  }
  return grid;
}

Census census_of(std::span<const float> heights) {
  Census census{{unlimited, -unlimited}, 0};
  for (const double height : heights) {
    census.missing += std::isnan(height) ? 1 : 0;
    census.span = {std::min(census.span.min, height), std::max(census.span.max, height)};
  }
  return census;
}

void Landscape::declare(Parameters& p) {
  p.file("file", file_,
         "A GeoTIFF, a PDS3 image, an SRTM tile (`.hgt`), a USGS DEM, an ESRI ASCII grid (`.asc`), "
         "or a grey PNG or PGM image. Without one, the ground is generated.");
  p.add("cell", cell_,
        "The distance between heights: one number, or one each for x and y. An image needs it. "
        "Generated ground has 0.1 by default.",
        {.unit = "m", .limits = {1e-4, 1e6}});
  p.add("heights", heights_,
        "Those of an image's black and white, which it needs. For another file, those that its "
        "lowest and highest cells are moved to.",
        {.unit = "m", .limits = {-1e8, 1e8}});
  survey_.declare_reading(p);
  p.add("scale", scale_, "Multiplies all lengths and heights.", {.limits = {1e-6, 1e6}});
  generated_ = recipe_.declare(p);
  p.add("seed", seed_, "Of generated ground. With 0 it follows the scene's.", {.limits = {0, 2e9}});
}

struct Landscape::Made {
  Part part{};
  std::vector<std::string> warnings{};
};

// Heights are kept about their own middle, as floats would lose millimetres kilometres up.
void Landscape::load(HeightField& field, Made& made) const {
  if (generated_) throw InvalidParameter("file", "give either a file or what to generate");
  Elevation grid = survey_.read(file_, made.warnings);
  if (cell_.empty()) {
    if (!grid.cell) throw InvalidParameter("file", "this file has no scale, so give a 'cell'");
    std::tie(field.cell_x, field.cell_y) = std::tuple_cat(*grid.cell);
  }
  if (grid.white > 0 && heights_.empty()) {
    throw InvalidParameter("file", "give the 'heights' of this image's black and white");
  }
  const auto [span, missing] = census_of(grid.heights);
  const Range from = grid.white > 0 ? Range{0, grid.white} : span;
  const Range to = heights_.empty() ? Range{from.min + grid.datum, from.max + grid.datum}
                                    : Range{heights_[0], heights_[1]};
  const double gain =
      !heights_.empty() && from.max > from.min ? (to.max - to.min) / (from.max - from.min) : 1;
  const double middle = (span.min + span.max) / 2;
  made.part.body_from_part.position.z = scale_ * (to.min + gain * (middle - from.min));

  field.columns = grid.columns;
  field.rows = grid.rows;
  field.heights = std::move(grid.heights);
  for (float& height : field.heights) height = static_cast<float>(gain * (height - middle));
  const auto row = [&](long index) { return field.heights.begin() + index * field.columns; };
  for (int i = 0; i < field.rows / 2; ++i) {
    std::swap_ranges(row(i), row(i + 1), row(field.rows - 1 - i));
  }
  if (missing == 0) return;

  made.warnings.push_back(fmt::format(
      "{}: {} of {} heights are missing. They are filled in smoothly, and `channel` keeps off them",
      file_, missing, field.heights.size()));
  for (const float height : field.heights) field.guessed.push_back(std::isnan(height));
  fill_gaps(field.heights, field.columns, field.rows);
}

Landscape::Made Landscape::make(Random random) const {
  if (cell_.size() > 2) throw InvalidParameter("cell", "expected one number or two");
  if (!heights_.empty() && heights_.size() != 2) {
    throw InvalidParameter("heights", "expected the low and the high one");
  }
  const auto field = std::make_shared<HeightField>();
  field->cell_x = cell_.empty() ? 0.1 : cell_[0];
  field->cell_y = cell_.empty() ? 0.1 : cell_.back();
  Made made{{{.kind = Shape::Kind::height_field, .field = field}}};
  if (!file_.empty()) {
    load(*field, made);
  } else if (!heights_.empty() || survey_ != Survey{}) {
    throw InvalidParameter("",
                           "'heights', 'height_unit', 'crop' and 'planet_radius' need a 'file'");
  } else {
    recipe_.generate(*field, random);
  }
  field->cell_x *= scale_;
  field->cell_y *= scale_;
  for (float& height : field->heights) height *= static_cast<float>(scale_);
  const Range span = census_of(field->heights).span;
  field->lowest = static_cast<float>(span.min);
  field->highest = static_cast<float>(span.max);
  if (!std::isfinite(norm(field->size())) || !(field->cell_x > 0 && field->cell_y > 0)) {
    throw InvalidParameter("", "the terrain's size is not a finite number above 0");
  }
  return made;
}

Part Landscape::build(Site& site) const {
  struct Kept {
    Landscape settings;
    std::uint64_t stamp;  ///< When the file was written, or else the seed.
    Made made;
  };
  constexpr std::size_t most_kept = 8;
  constexpr std::size_t most_kept_cells = std::size_t{1} << 24U;
  static std::mutex mutex;
  static std::deque<Kept> kept;

  const Random random = seed_ > 0 ? Random{static_cast<std::uint64_t>(seed_)} : site.random();
  const std::uint64_t stamp =
      file_.empty() ? random.position : fs::last_write_time(file_).time_since_epoch().count();
  const std::scoped_lock lock(mutex);
  auto found = std::ranges::find_if(
      kept, [&](const Kept& other) { return other.stamp == stamp && other.settings == *this; });
  if (found == kept.end()) {
    if (kept.size() == most_kept) kept.pop_front();
    std::erase_if(kept, [](const Kept& other) {
      return other.made.part.shape.field->heights.size() >= most_kept_cells;
    });
    found = kept.insert(kept.end(), {*this, stamp, make(random)});
  }
  for (const std::string& warning : found->made.warnings) site.warn(warning);
  return found->made.part;
}

}  // namespace wriggle::terrain
