#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace wriggle {

/// A file that cannot be used. The message is `FILE:LINE:COLUMN: cause`, or `FILE: cause` where no
/// line is to blame.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// All of a regular file of at most `limit` bytes. Throws FormatError.
std::string read_bytes(const std::filesystem::path& path, std::size_t limit);

/// While one lives, every file that the process reads is an input, and is not to be written over.
class InputGuard {
 public:
  InputGuard();
  InputGuard(const InputGuard&) = delete;
  InputGuard& operator=(const InputGuard&) = delete;
  ~InputGuard();

  /// For a file that is not read by `read_bytes`.
  static void note(const std::filesystem::path& file);
  [[nodiscard]] static bool guards(const std::filesystem::path& file);
};

}  // namespace wriggle
