#include "viewer/image.h"

#include <stb_image_write.h>

#include "runner/error.h"

namespace wriggle::viewer {

std::string encode_png(const Image& image) {
  std::string png;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), size);
  };
  if (!stbi_write_png_to_func(append, &png, image.width, image.height, 3, image.rgb.data(), 0)) {
    throw Error("there is not enough memory to encode the picture: try a smaller size");
  }
  return png;
}

}  // namespace wriggle::viewer
