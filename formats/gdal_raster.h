// The steps of the GDAL module. Each throws std::invalid_argument with a cause that names no file.
#pragma once

#include <gdal.h>

#include <memory>
#include <string>

#include "formats/elevation.h"

namespace wriggle {

/// An open raster. No other file or address is opened for it, whatever it says.
class Raster {
 public:
  explicit Raster(const std::string& file);

  [[nodiscard]] GDALDatasetH dataset() const { return dataset_.get(); }

  /// Of the heights, as the file spells it. Empty if it does not say.
  [[nodiscard]] const std::string& unit() const { return unit_; }

  /// The value of white if the samples are those of an image, or else 0.
  [[nodiscard]] double white() const { return white_; }

 private:
  class Mapping;

  void open_pds(const std::string& file, const std::string& head);

  std::shared_ptr<Mapping> mapping_;  ///< It must outlive the dataset.
  std::shared_ptr<void> dataset_;
  std::string unit_;
  double white_ = 0;
};

/// Sets the heights and their datum, and `white`. `height_unit` is as for `read_elevation`.
void read_heights(const Raster& raster, const Window& part, double height_unit, Elevation& result);

/// Sets the cells' size on the ground, and puts the northern row first.
void read_placement(const Raster& raster, const Window& part, Elevation& result);

}  // namespace wriggle
