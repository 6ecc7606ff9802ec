#include "formats/bytes.h"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace wriggle {
namespace fs = std::filesystem;

std::string read_bytes(const fs::path& path, std::size_t limit) {
  const auto refuse = [&](const std::string& cause) {
    throw FormatError(path.string() + ": cannot read it: " + cause);
  };
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) refuse(error.message());
  if (fs::is_directory(status)) refuse("it is a folder");
  if (!fs::is_regular_file(status)) refuse("it is not a regular file");
  const std::size_t size = fs::file_size(path, error);
  if (size > limit)
    refuse("it is larger than the limit of " + std::to_string(limit >> 20U) + " MB");
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse(std::generic_category().message(errno));
  }
  return bytes;
}

}  // namespace wriggle
