#include "viewer/image.h"

#include <png.h>

#include "runner/error.h"

namespace wriggle::viewer {

std::string encode_png(const Image& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.rgb.data(), 0, nullptr) == 0)
    throw Error(std::string("the picture cannot be encoded: ") + png.message);
  bytes.resize(size);
  return bytes;
}

}  // namespace wriggle::viewer
