#include "formats/gdal_module.h"

#include <fmt/format.h>
#include <ogr_srs_api.h>

#include "formats/gdal_raster.h"

namespace wriggle {
namespace {

/// Surveys with cells in feet have heights in feet about as often as in metres.
void doubt_metres(const Raster& raster, Elevation& result) {
  OGRSpatialReferenceH system = GDALGetSpatialRef(raster.dataset());
  if (system == nullptr || OSRIsGeographic(system) != 0 || !raster.unit().empty()) return;
  char* name = nullptr;
  if (const double metres = OSRGetLinearUnits(system, &name); metres != 1) {
    result.warnings.push_back(
        fmt::format("its cells are in '{}', and its heights have no unit. They are taken as "
                    "metres; give 'height_unit': 1 if that is so, or else {:.7g}",
                    name, metres));
  }
}

}  // namespace
}  // namespace wriggle

void wriggle_read_raster(const std::string& file, const wriggle::Window& window, double height_unit,
                         wriggle::Elevation& result, std::string& error) {
  CPLPushErrorHandler(CPLQuietErrorHandler);
  try {
    const wriggle::Raster raster(file);
    const wriggle::Window part = result.frame(window, GDALGetRasterXSize(raster.dataset()),
                                              GDALGetRasterYSize(raster.dataset()));
    wriggle::read_heights(raster, part, height_unit, result);
    wriggle::read_placement(raster, part, result);
    if (height_unit == 0) wriggle::doubt_metres(raster, result);
  } catch (const std::invalid_argument& refusal) {
    error = refusal.what();
  }
  CPLPopErrorHandler();
}
