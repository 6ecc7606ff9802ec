// Reading and writing files so that nothing is lost. Failures throw `Error`, naming the file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace wriggle {

/// All of a regular file of at most `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// A file that appears whole or not at all. Write to `draft()`, which lies beside the target and
/// has its extension, then `commit()`. Without that, the draft is removed and the target untouched.
/// It refuses a target that an `InputGuard` guards.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path target);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }
  void append(std::string_view bytes);
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

/// Makes the signals that end a program remove its drafts first. Those that a kill leaves behind
/// go when a file is next written to their folder from the same machine.
void remove_drafts_on_signals();

/// A new, empty folder for temporary files, which goes with all that is in it.
struct ScratchFolder {
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::filesystem::path path;
};

/// Replaces or creates a file atomically.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace wriggle
