// From a raster's coordinate system to the size of its cells on the ground.
#include <cpl_conv.h>
#include <fmt/format.h>
#include <ogr_srs_api.h>
#include <wriggle/geometry.h>

#include <algorithm>
#include <sstream>

#include "formats/gdal_raster.h"
#include "formats/plain_text.h"

namespace wriggle {
namespace {

using GeoTransform = std::array<double, 6>;
using System = std::unique_ptr<void, decltype(&OSRRelease)>;

constexpr double degree = std::numbers::pi / 180;

/// A projection by its name and numbers alone, since PROJ would open the grids that one names.
System bare_projection(OGRSpatialReferenceH system) {
  char* exported = nullptr;
  OSRExportToProj4(system, &exported);
  std::istringstream terms(exported == nullptr ? "" : exported);
  CPLFree(exported);
  std::string bare;
  for (std::string term; terms >> term;) {
    const std::string key = term.substr(0, term.find('='));
    const bool named = key == "+proj" || key == "+ellps" || key == "+datum" || key == "+units" ||
                       key == "+axis" || key == "+south";
    const bool number = key != term && parse_number(term.substr(key.size() + 1));
    if (named || (number && !key.ends_with("grids") && key != "+file")) bare += term + " ";
  }
  System result(OSRNewSpatialReference(nullptr), OSRRelease);
  if (OSRImportFromProj4(result.get(), bare.c_str()) != OGRERR_NONE) result.reset();
  return result;
}

/// The ground that one column and one row span at the middle of `part`, in the planet's frame.
std::optional<std::array<Vec3, 2>> ground_steps(OGRSpatialReferenceH system,
                                                const GeoTransform& map, const Window& part) {
  const System projected = bare_projection(system);
  const System geographic(projected ? OSRCloneGeogCS(projected.get()) : nullptr, OSRRelease);
  if (!geographic) return {};
  OSRSetAxisMappingStrategy(projected.get(), OAMS_TRADITIONAL_GIS_ORDER);
  OSRSetAxisMappingStrategy(geographic.get(), OAMS_TRADITIONAL_GIS_ORDER);
  const std::unique_ptr<void, decltype(&OCTDestroyCoordinateTransformation)> unproject(
      OCTNewCoordinateTransformation(projected.get(), geographic.get()),
      OCTDestroyCoordinateTransformation);
  if (!unproject) return {};

  const double a = OSRGetSemiMajor(system, nullptr);
  const double squash = std::pow(OSRGetSemiMinor(system, nullptr) / a, 2);  // 1 − e²
  const auto point = [&](double right, double down) -> Vec3 {
    const double column = part.column + part.columns / 2.0 + right;
    const double row = part.row + part.rows / 2.0 + down;
    double x = map[0] + map[1] * column + map[2] * row;
    double y = map[3] + map[4] * column + map[5] * row;
    if (OCTTransform(unproject.get(), 1, &x, &y, nullptr) == 0) return {NAN, NAN, NAN};
    const double sine = std::sin(y * degree);
    const double normal_radius = a / std::sqrt(1 - (1 - squash) * sine * sine);
    const double from_axis = normal_radius * std::cos(y * degree);
    return {from_axis * std::cos(x * degree), from_axis * std::sin(x * degree),
            normal_radius * squash * sine};
  };
  const std::array steps{point(0.5, 0) - point(-0.5, 0), point(0, 0.5) - point(0, -0.5)};
  if (!std::isnormal(norm(steps[0]) * norm(steps[1]))) return {};
  return steps;
}

/// A map's metre is one on the ground only where its projection is true to scale.
void correct_scale(OGRSpatialReferenceH system, const GeoTransform& map, const Window& part,
                   Elevation& result) {
  constexpr double true_enough = 0.002;  // UTM and national grids keep their round cells.
  const auto steps = ground_steps(system, map, part);
  if (!steps) {
    result.warnings.emplace_back(
        "its projection cannot be inverted here, so the map's metres are taken as true");
    return;
  }
  const auto& [across, down] = *steps;
  std::array<double, 2>& cell = *result.cell;
  if (std::max(std::abs(norm(across) / cell[0] - 1), std::abs(norm(down) / cell[1] - 1)) >
      true_enough) {
    cell = {norm(across), norm(down)};
  }
  const double shear = std::asin(std::abs(dot(normalized(across), normalized(down)))) / degree;
  if (shear > 1) {
    result.warnings.push_back(
        fmt::format("its projection shears the cells by {:.0f}°, and they are laid out square. "
                    "`gdalwarp` can give it a local one",
                    shear));
  }
}

}  // namespace

void read_placement(const Raster& raster, const Window& part, Elevation& result) {
  GeoTransform map{};
  if (GDALGetGeoTransform(raster.dataset(), map.data()) != CE_None) return;
  result.white = 0;
  result.cell = {std::hypot(map[1], map[4]), std::hypot(map[2], map[5])};
  result.latitude = map[3] + map[5] * (part.row + part.rows / 2.0);
  if (map[1] * map[5] - map[2] * map[4] > 0) {  // The first row is the southernmost.
    const auto row = [&](long index) { return result.heights.begin() + index * part.columns; };
    for (int i = 0; i < part.rows / 2; ++i) {
      std::swap_ranges(row(i), row(i + 1), row(part.rows - 1 - i));
    }
  }
  OGRSpatialReferenceH system = GDALGetSpatialRef(raster.dataset());
  if (system == nullptr) return;
  result.placed = true;
  if (OSRIsGeographic(system) != 0) {
    result.lay_on_planet(OSRGetSemiMajor(system, nullptr));
    return;
  }
  for (double& size : *result.cell) size *= OSRGetLinearUnits(system, nullptr);
  if (OSRIsProjected(system) != 0) correct_scale(system, map, part, result);
}

}  // namespace wriggle
