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

}  // namespace wriggle
