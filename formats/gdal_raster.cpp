// With all its drivers and side-car files, GDAL lets one file name others, and addresses too.
#include "formats/gdal_raster.h"

#include <cpl_conv.h>
#include <cpl_vsi.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "formats/plain_text.h"
#include "formats/words.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

std::shared_ptr<void> open_with(std::vector<const char*> drivers, const std::string& file) {
  [[maybe_unused]] static const bool registered = [] {
    GDALRegister_GTiff();
    GDALRegister_PNG();
    GDALRegister_PNM();
    GDALRegister_PDS();
    GDALRegister_SRTMHGT();
    GDALRegister_USGSDEM();
    GDALSetCacheMax64(32 << 20);
    OSRSetPROJEnableNetwork(0);
    return true;
  }();
  CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "NO");
  CPLSetThreadLocalConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "EMPTY_DIR");
  // In one big read, GDAL would fill up a raw image that is cut off with zeros.
  CPLSetThreadLocalConfigOption("GDAL_ONE_BIG_READ", "NO");
  drivers.push_back(nullptr);
  const std::array<const char*, 2> siblings{CPLGetFilename(file.c_str()), nullptr};
  GDALDatasetH dataset = GDALOpenEx(file.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, drivers.data(),
                                    nullptr, siblings.data());
  if (dataset == nullptr) return nullptr;
  return {dataset, [](void* open) { GDALClose(open); }};
}

/// Enough of a file's start to hold its header or label, in lower case.
std::string head_of(const std::string& file) {
  std::string head(1U << 20U, '\0');
  std::ifstream stream(file, std::ios::binary);
  head.resize(stream.read(head.data(), std::ssize(head)).gcount());
  return lowered(head);
}

/// The third number of a PGM or PPM header, which GDAL does not pass on.
double netpbm_maxval(const std::string& head) {
  std::istringstream header(head.substr(2));
  int number = 0;
  for (int i = 0; i < 3; ++i) {
    for (std::string comment; (header >> std::ws).peek() == '#';) std::getline(header, comment);
    header >> number;
  }
  return header ? number : 0;
}

double white_of(GDALRasterBandH band) {
  if (GDALGetRasterColorTable(band) != nullptr) return 255;
  const GDALDataType type = GDALGetRasterDataType(band);
  if (type != GDT_Byte && type != GDT_UInt16) return 0;
  const char* bits = GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE");
  return std::exp2(bits != nullptr ? CPLAtof(bits) : GDALGetDataTypeSizeBits(type)) - 1;
}

/// What GDAL does not pass on of a PDS3 label, in lower case.
struct PdsLabel {
  bool detached = false;  ///< The samples are in another file.
  std::string unit{};
  std::string sample_type{};
};

PdsLabel read_label(const std::string& head) {
  const auto trimmed = [](std::string text) {
    constexpr const char* padding = " \t\r\"'<>";
    text.erase(text.find_last_not_of(padding) + 1);
    return text.erase(0, text.find_first_not_of(padding));
  };
  PdsLabel label;
  bool in_image = false;
  std::istringstream lines(head);
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find("/*"));
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) continue;
    const std::string key = trimmed(line.substr(0, equals));
    const std::string value = trimmed(line.substr(equals + 1));
    if (key == "object" || key == "end_object") in_image = key == "object" && value == "image";
    if (in_image && key == "unit") label.unit = value;
    if (in_image && key == "sample_type") label.sample_type = value;
    const bool pointer = key == "^image" || key == "^spectral_qube";
    if ((pointer && !parse_number(value.substr(0, value.find_first_of(" <")))) ||
        value == "compressed_file") {
      label.detached = true;
    }
  }
  return label;
}

}  // namespace

/// Shows a file to GDAL in a folder in memory that holds nothing else.
class Raster::Mapping {
 public:
  explicit Mapping(const std::string& file)
      : name_(fmt::format("/vsimem/{}/raster", static_cast<void*>(this))),
        size_(fs::file_size(file)) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    bytes_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes_ == MAP_FAILED) throw std::invalid_argument("cannot map the file into memory");
    VSIFCloseL(VSIFileFromMemBuffer(name_.c_str(), static_cast<GByte*>(bytes_), size_, FALSE));
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    VSIUnlink(name_.c_str());
    munmap(bytes_, size_);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  std::size_t size_;
  void* bytes_ = nullptr;
};

Raster::Raster(const std::string& file)
    : dataset_(open_with({"GTiff", "PNG", "PNM", "SRTMHGT", "USGSDEM"}, file)) {
  const std::string head = head_of(file);
  if (!dataset_ && head.find("pds_version_id") < 1024) open_pds(file, head);
  if (!dataset_ || GDALGetRasterCount(dataset()) == 0) {
    throw std::invalid_argument(
        lowered(file).ends_with(".hgt")
            ? "an SRTM tile needs its own name, such as N45E006.hgt, and all of its 1201 by 1201 "
              "or 3601 by 3601 heights"
            : "this is not a sound GeoTIFF, PDS3 image with its label, USGS DEM, PNG or binary PGM "
              "file, nor an ESRI grid called .asc");
  }
  GDALRasterBandH band = GDALGetRasterBand(dataset(), 1);
  if (unit_.empty()) unit_ = GDALGetRasterUnitType(band);
  const std::string_view driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset()));
  if (driver == "PNM") white_ = netpbm_maxval(head);
  if (white_ <= 0) white_ = white_of(band);
}

// This driver opens a .prj and world files in spite of the settings, hence the mapping.
void Raster::open_pds(const std::string& file, const std::string& head) {
  const PdsLabel label = read_label(head);
  if (label.detached) {
    throw std::invalid_argument(
        "this PDS label keeps its image in another file, which is not opened. Join them with "
        "`gdal_translate -of GTiff`");
  }
  mapping_ = std::make_shared<Mapping>(file);
  dataset_ = open_with({"PDS"}, mapping_->name());
  unit_ = label.unit;
  if (dataset_ && label.sample_type.ends_with("integer") &&
      GDALDataTypeIsFloating(GDALGetRasterDataType(GDALGetRasterBand(dataset(), 1))) != 0) {
    throw std::invalid_argument("GDAL cannot read a PDS image of integers wider than 16 bits");
  }
}

}  // namespace wriggle
