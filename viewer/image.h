// A picture in memory.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace wriggle::viewer {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb{};  ///< sRGB, three bytes a pixel, the top row first.
};

/// The bytes of a PNG file.
std::string encode_png(const Image& image);

}  // namespace wriggle::viewer
