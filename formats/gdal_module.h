// GDAL is slow to load and optional, so it sits in a module that `read_elevation` opens on first
// use.
#pragma once

#include "formats/elevation.h"

/// Reads a window of a raster, given by its canonical path, or sets `error`.
extern "C" __attribute__((visibility("default"))) void wriggle_read_raster(
    const std::string& file, const wriggle::Window& window, double height_unit,
    wriggle::Elevation& result, std::string& error);
