#include "formats/gdal_module.h"

#include <cpl_conv.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <limits>
#include <memory>

namespace wriggle {
namespace {

using Dataset = std::unique_ptr<void, decltype([](void* open) { GDALClose(open); })>;

/// With all its drivers and side-car files, GDAL lets one file name others, and addresses too.
Dataset open_alone(const std::string& file) {
  [[maybe_unused]] static const bool registered = [] {
    GDALRegister_GTiff();
    GDALRegister_PNG();
    GDALRegister_PNM();
    GDALSetCacheMax64(32 << 20);
    return true;
  }();
  CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
  CPLSetThreadLocalConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR");
  const std::array<const char*, 4> drivers{"GTiff", "PNG", "PNM", nullptr};
  const std::array<const char*, 2> siblings{CPLGetFilename(file.c_str()), nullptr};
  Dataset dataset(GDALOpenEx(file.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, drivers.data(),
                             nullptr, siblings.data()));
  if (!dataset || GDALGetRasterCount(dataset.get()) == 0) {
    throw std::invalid_argument(
        "this is not a sound GeoTIFF, PNG or binary PGM file, nor an ESRI grid called .asc");
  }
  return dataset;
}

std::vector<float> read_band(GDALRasterBandH band, const Window& part) {
  // By strips, so that a file that is cut off takes no memory for what it only claims to hold.
  constexpr int strip = 512;
  const auto width = static_cast<std::size_t>(part.columns);
  std::vector<float> values;
  values.reserve(width * part.rows);
  for (int row = 0; row < part.rows; row += strip) {
    const int rows = std::min(strip, part.rows - row);
    values.resize(width * (row + rows));
    if (GDALRasterIO(band, GF_Read, part.column, part.row + row, part.columns, rows,
                     &values[width * row], part.columns, rows, GDT_Float32, 0, 0) != CE_None) {
      throw std::invalid_argument(std::string("the file is damaged or cut off: ") +
                                  CPLGetLastErrorMsg());
    }
  }
  return values;
}

/// Programs often save a grey picture in colour or with a palette, which is as good.
void make_grey(GDALDatasetH dataset, const Window& part, std::vector<float>& values) {
  bool grey = true;
  if (GDALColorTableH palette = GDALGetRasterColorTable(GDALGetRasterBand(dataset, 1))) {
    for (float& value : values) {
      const GDALColorEntry* entry = GDALGetColorEntry(palette, static_cast<int>(value));
      grey = grey && entry != nullptr && entry->c1 == entry->c2 && entry->c2 == entry->c3;
      if (grey) value = entry->c1;
    }
  }
  for (int band = 2; band <= 3 && GDALGetRasterCount(dataset) >= 3; ++band) {
    GDALRasterBandH other = GDALGetRasterBand(dataset, band);
    const GDALColorInterp meaning = GDALGetRasterColorInterpretation(other);
    if (meaning == GCI_GreenBand || meaning == GCI_BlueBand) {
      grey = grey && read_band(other, part) == values;
    }
  }
  if (!grey) throw std::invalid_argument("this is a picture in colour, and heights must be grey");
}

void read_heights(GDALDatasetH dataset, const Window& part, Elevation& result) {
  GDALRasterBandH band = GDALGetRasterBand(dataset, 1);
  result.heights = read_band(band, part);
  make_grey(dataset, part, result.heights);
  int has_blank = 0;
  const double blank = GDALGetRasterNoDataValue(band, &has_blank);
  const std::string_view unit = GDALGetRasterUnitType(band);
  const double metres = unit == "ft" || unit.ends_with("foot") ? 0.3048 : 1;
  const double scale = metres * GDALGetRasterScale(band, nullptr);
  const double offset = metres * GDALGetRasterOffset(band, nullptr);
  for (float& height : result.heights) {
    // Planetary files mark gaps with several values near the most negative float.
    const bool missing = (has_blank != 0 && height == blank) || !(std::abs(height) < 1e8);
    height = missing ? std::numeric_limits<float>::quiet_NaN()
                     : static_cast<float>(offset + scale * height);
  }
  if (GDALGetRasterDataType(band) == GDT_Byte) result.white = 255;
  if (GDALGetRasterDataType(band) == GDT_UInt16) result.white = 65535;
}

void read_placement(GDALDatasetH dataset, const Window& part, Elevation& result) {
  std::array<double, 6> map{};
  if (GDALGetGeoTransform(dataset, map.data()) != CE_None) return;
  result.white = 0;
  result.cell = {std::hypot(map[1], map[4]), std::hypot(map[2], map[5])};
  result.latitude = map[3] + map[5] * (part.row + part.rows / 2.0);
  if (map[1] * map[5] - map[2] * map[4] > 0) {  // The first row is the southernmost.
    const auto row = [&](long index) { return result.heights.begin() + index * part.columns; };
    for (int i = 0; i < part.rows / 2; ++i) {
      std::swap_ranges(row(i), row(i + 1), row(part.rows - 1 - i));
    }
  }
  if (OGRSpatialReferenceH system = GDALGetSpatialRef(dataset)) {
    result.placed = true;
    if (OSRIsGeographic(system) != 0) {
      result.lay_on_planet(OSRGetSemiMajor(system, nullptr));
    } else {
      for (double& size : *result.cell) size *= OSRGetLinearUnits(system, nullptr);
    }
  }
}

}  // namespace
}  // namespace wriggle

void wriggle_read_raster(const std::string& file, const wriggle::Window& window,
                         wriggle::Elevation& result, std::string& error) {
  CPLPushErrorHandler(CPLQuietErrorHandler);
  try {
    const wriggle::Dataset dataset = wriggle::open_alone(file);
    const wriggle::Window part =
        result.frame(window, GDALGetRasterXSize(dataset.get()), GDALGetRasterYSize(dataset.get()));
    wriggle::read_heights(dataset.get(), part, result);
    wriggle::read_placement(dataset.get(), part, result);
  } catch (const std::invalid_argument& refusal) {
    error = refusal.what();
  }
  CPLPopErrorHandler();
}
