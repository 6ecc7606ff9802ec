// From a raster's samples to heights in metres.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "formats/gdal_raster.h"
#include "formats/words.h"

namespace wriggle {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();
constexpr double grey_tolerance = 2;  // Levels of 255, by which dithering or JPEG tint a grey.

[[noreturn]] void refuse_colour() {
  throw std::invalid_argument("this is a picture in colour, and heights must be grey");
}

/// GDAL passes a unit on as the file's maker spelt it.
double metres_in(const std::string& unit) {
  constexpr double survey_foot = 1200.0 / 3937;
  static const std::vector<std::pair<double, std::vector<std::string>>> units{
      {1, {"", "m", "metre", "meter", "na", "none", "unknown", "unspecified"}},
      {1000, {"km", "kilometre", "kilometer"}},
      {0.1, {"dm", "decimetre", "decimeter"}},
      {0.01, {"cm", "centimetre", "centimeter"}},
      {0.001, {"mm", "millimetre", "millimeter"}},
      {0.3048, {"ft", "foot", "internationalfoot", "footinternational", "footintl"}},
      {survey_foot, {"usft", "ftus", "usfoot", "footus", "ussurveyfoot", "surveyfoot"}},
      {0.3048007491, {"britishfoot1936"}},
      {0.3047972654, {"clarkesfoot"}},
      {0.0254, {"in", "inch", "inches"}},
      {0.9144, {"yd", "yard"}},
      {1.8288, {"fathom"}}};
  std::string name = lowered(unit);
  std::erase_if(name, [](char c) { return std::string_view(" _-.()/'").find(c) < 8; });
  if (const std::size_t at = name.find("feet"); at != std::string::npos)
    name.replace(at, 4, "foot");
  for (const auto& [metres, names] : units) {
    for (const std::string& known : names) {
      if (name == known || (known.size() > 3 && name == known + "s")) return metres;
    }
  }
  throw std::invalid_argument(
      fmt::format("its heights are in '{:.60}', which is no known unit of length. If they are "
                  "heights, give the metres in one unit as 'height_unit'",
                  unit));
}

/// Calls `take(index, sample)` for each cell in order. It reads by strips, so that a file that is
/// cut off takes no memory for what it only claims to hold.
template <class Take>
void for_each_sample(GDALRasterBandH band, const Window& part, Take take) {
  int block_columns = 0;
  int block_rows = 0;
  GDALGetBlockSize(band, &block_columns, &block_rows);
  const int strip = std::clamp(block_rows, 1, 512);
  std::vector<double> samples;
  std::size_t index = 0;
  for (int row = 0; row < part.rows; row += strip) {
    const int rows = std::min(strip, part.rows - row);
    samples.resize(static_cast<std::size_t>(part.columns) * rows);
    if (GDALRasterIO(band, GF_Read, part.column, part.row + row, part.columns, rows, samples.data(),
                     part.columns, rows, GDT_Float64, 0, 0) != CE_None) {
      throw std::invalid_argument(std::string("the file is damaged or cut off: ") +
                                  CPLGetLastErrorMsg());
    }
    for (const double sample : samples) take(index++, sample);
  }
}

std::vector<GDALRasterBandH> bands_of(GDALDatasetH dataset, GDALColorInterp meaning) {
  std::vector<GDALRasterBandH> found;
  for (int i = 2; i <= std::min(GDALGetRasterCount(dataset), 4); ++i) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, i);
    if (GDALGetRasterColorInterpretation(band) == meaning) found.push_back(band);
  }
  return found;
}

/// The cells that a mask or an alpha band hides. GDAL's mask leaves out an alpha of floats.
std::vector<bool> hidden_cells(GDALDatasetH dataset, const Window& part) {
  std::vector<GDALRasterBandH> masks = bands_of(dataset, GCI_AlphaBand);
  GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
  if ((GDALGetMaskFlags(first) & (GMF_PER_DATASET | GMF_ALPHA)) == GMF_PER_DATASET) {
    masks.push_back(GDALGetMaskBand(first));
  }
  std::vector<bool> hidden(static_cast<std::size_t>(part.columns) * part.rows);
  for (GDALRasterBandH mask : masks) {
    for_each_sample(mask, part, [&](std::size_t i, double shown) {
      if (shown == 0) hidden[i] = true;
    });
  }
  return hidden;
}

/// The sample that marks a gap, or NaN. A colour that marks one is left to the mask.
double nodata_of(GDALRasterBandH band) {
  int given = 0;
  const double mark = GDALGetRasterNoDataValue(band, &given);
  if (given == 0 || GDALGetMaskFlags(band) == (GMF_PER_DATASET | GMF_NODATA)) return missing;
  const bool single = GDALGetRasterDataType(band) == GDT_Float32 && std::abs(mark) < 1e38;
  return single ? static_cast<float>(mark) : mark;
}

double grey_in(GDALColorTableH palette, double index) {
  const GDALColorEntry* entry = GDALGetColorEntry(palette, static_cast<int>(index));
  if (entry == nullptr) refuse_colour();
  if (entry->c4 == 0) return missing;
  if (std::max(std::abs(entry->c2 - entry->c1), std::abs(entry->c3 - entry->c1)) > grey_tolerance) {
    refuse_colour();
  }
  return (entry->c1 + entry->c2 + entry->c3) / 3.0;
}

/// Programs often save a grey picture in colour. The heights so far are those of red.
void average_colours(const Raster& raster, const Window& part, double scale, double offset,
                     Elevation& result) {
  const double tolerance = (grey_tolerance + 0.5) * std::abs(scale) * raster.white() / 255;
  std::vector<float> red;
  for (const GDALColorInterp colour : {GCI_GreenBand, GCI_BlueBand}) {
    for (GDALRasterBandH band : bands_of(raster.dataset(), colour)) {
      if (red.empty()) red = result.heights;
      for_each_sample(band, part, [&](std::size_t i, double sample) {
        const float tint = static_cast<float>(offset + scale * sample - result.datum) - red[i];
        if (std::abs(tint) > tolerance) refuse_colour();
        result.heights[i] += tint / 3;
      });
    }
  }
}

}  // namespace

void read_heights(const Raster& raster, const Window& part, double height_unit, Elevation& result) {
  GDALRasterBandH band = GDALGetRasterBand(raster.dataset(), 1);
  const double metres = height_unit > 0 ? height_unit : metres_in(raster.unit());
  const double scale = metres * GDALGetRasterScale(band, nullptr);
  const double offset = metres * GDALGetRasterOffset(band, nullptr);
  const char* pixel_type = GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE");
  const bool signed_bytes = pixel_type != nullptr && std::string_view(pixel_type) == "SIGNEDBYTE";
  const double nodata = nodata_of(band);
  GDALColorTableH palette = GDALGetRasterColorTable(band);
  const std::vector<bool> hidden = hidden_cells(raster.dataset(), part);

  result.heights.reserve(hidden.size());
  for_each_sample(band, part, [&](std::size_t i, double sample) {
    if (signed_bytes && sample > 127) sample -= 256;
    // Planetary files mark gaps with several values near the most negative float.
    if (hidden[i] || sample == nodata || !(std::abs(sample) < 1e8)) {
      result.append(missing);
    } else {
      result.append(offset + scale * (palette != nullptr ? grey_in(palette, sample) : sample));
    }
  });
  average_colours(raster, part, scale, offset, result);
  if (scale == 1 && offset == 0 && height_unit == 0 && !signed_bytes) result.white = raster.white();
}

}  // namespace wriggle
