#include "runner/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>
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

/// A signal handler may take no lock, so the drafts that are open stand in fixed slots.
std::array<std::atomic<const char*>, 256> open_drafts{};

void replace_open_draft(const char* old, const char* fresh) {
  for (std::atomic<const char*>& slot : open_drafts) {
    const char* expected = old;
    if (slot.compare_exchange_strong(expected, fresh)) return;
  }
}

/// A draft's name goes on with its process and a count.
const std::string& draft_prefix() {
  static const std::string prefix = [] {
    std::array<char, 65> host{};
    gethostname(host.data(), host.size() - 1);
    return ".draft-" + std::string(host.data()) + "+";
  }();
  return prefix;
}

void remove_orphans_once(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> swept;
  const std::scoped_lock lock(mutex);
  if (!swept.insert(folder).second) return;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / ".", ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(draft_prefix())) continue;
    const pid_t owner = std::atoi(name.c_str() + draft_prefix().size());
    if (owner > 0 && kill(owner, 0) != 0 && errno == ESRCH) fs::remove(entry.path(), ignored);
  }
}

}  // namespace

void remove_drafts_on_signals() {
  const auto leave = [](int number) {
    for (const std::atomic<const char*>& slot : open_drafts) {
      if (const char* draft = slot) unlink(draft);
    }
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    if (std::signal(number, leave) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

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
    if (InputGuard::guards(target_))
      cannot("write", target_, "the scene reads this file; choose another name");
    if (fs::is_symlink(target_)) target_ = fs::canonical(target_);
  }
  static std::atomic<unsigned> drafts{0};
  remove_orphans_once(target_.parent_path());
  draft_ = target_.parent_path() / (draft_prefix() + std::to_string(getpid()) + "-" +
                                    std::to_string(drafts++) + target_.extension().string());
  descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor_ < 0) cannot("write", target_, last_cause());
  replace_open_draft(nullptr, draft_.c_str());
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  std::error_code ignored;
  fs::remove(draft_, ignored);
  replace_open_draft(draft_.c_str(), nullptr);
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
