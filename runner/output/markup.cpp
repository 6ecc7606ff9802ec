#include "runner/output/markup.h"

#include "formats/plain_text.h"

namespace wriggle {

std::string xml_text(std::string_view text) {
  std::string safe;
  // A file name may be in any encoding. The spaces keep it from passing for UTF-16.
  for (const char letter : decode_text("  " + std::string(text)).substr(2)) {
    if (std::string_view("<>&\"'\n\t").find(letter) != std::string_view::npos) {
      safe += "&#" + std::to_string(static_cast<int>(letter)) + ";";
    } else {
      safe += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
    }
  }
  return safe;
}

}  // namespace wriggle
