#include "formats/bytes.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <set>
#include <system_error>

namespace wriggle {
namespace fs = std::filesystem;
namespace {

struct {
  std::mutex mutex;
  int guards = 0;
  std::set<fs::path> files;
} inputs;

}  // namespace

InputGuard::InputGuard() {
  const std::scoped_lock lock(inputs.mutex);
  ++inputs.guards;
}

InputGuard::~InputGuard() {
  const std::scoped_lock lock(inputs.mutex);
  if (--inputs.guards == 0) inputs.files.clear();
}

void InputGuard::note(const fs::path& file) {
  const std::scoped_lock lock(inputs.mutex);
  if (inputs.guards > 0) inputs.files.insert(file);
}

bool InputGuard::guards(const fs::path& file) {
  const std::scoped_lock lock(inputs.mutex);
  std::error_code absent;
  return std::ranges::any_of(
      inputs.files, [&](const fs::path& input) { return fs::equivalent(input, file, absent); });
}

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
  InputGuard::note(path);
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse(std::generic_category().message(errno));
  }
  return bytes;
}

}  // namespace wriggle
