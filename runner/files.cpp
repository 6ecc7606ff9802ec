#include "runner/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <system_error>
#include <utility>

#include "formats/bytes.h"
#include "runner/error.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void cannot(std::string_view verb, const fs::path& path, const std::string& cause) {
  throw Error(path.string() + ": cannot " + std::string(verb) + " it: " + cause);
}

std::string last_cause() { return std::generic_category().message(errno); }

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
  try {
    return read_bytes(path, limit);
  } catch (const FormatError& error) {
    throw Error(error.what());
  }
}

AtomicFile::AtomicFile(fs::path target) : target_(std::move(target)) {
  std::error_code ignored;
  const fs::file_status status = fs::status(target_, ignored);
  if (fs::exists(status)) {
    // Renaming over a device or a link would replace it, not write to it.
    if (!fs::is_regular_file(status)) cannot("write", target_, "it is not a regular file");
    if (fs::is_symlink(target_)) target_ = fs::canonical(target_);
  }
  static std::atomic<unsigned> drafts{0};
  draft_ = target_.parent_path() / (".draft-" + std::to_string(getpid()) + "-" +
                                    std::to_string(drafts++) + target_.extension().string());
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor_ < 0) cannot("write", target_, last_cause());
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  std::error_code ignored;
  fs::remove(draft_, ignored);
}

void AtomicFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) cannot("write", target_, last_cause());
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void AtomicFile::commit() {
  if (fsync(descriptor_) != 0 || rename(draft_.c_str(), target_.c_str()) != 0) {
    cannot("write", target_, last_cause());
  }
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "wriggle-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) cannot("make", name, last_cause());
  path = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

void write_file(const fs::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.append(bytes);
  file.commit();
}

}  // namespace wriggle
