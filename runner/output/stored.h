// The binary files that Wriggle stores. Each is a line of text, "wriggle KIND VERSION", then
// little-endian content, then a checksum of all before it.
#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>

#include "runner/error.h"
#include "runner/files.h"
#include "runner/simulation/snapshot.h"

namespace wriggle {

static_assert(std::endian::native == std::endian::little);

struct StoredKind {
  std::string_view name;
  int version;  ///< The newest; all older ones are read too.
};

/// The file is sound, for all we know, but from a later release.
class NewerFormat : public Error {
  using Error::Error;
};

/// Whether a file begins as one of this kind does.
bool is_stored(const std::filesystem::path& file, const StoredKind& kind);

/// Throws `Error` if `file` holds something that does not begin with `start`, and so is not ours to
/// replace.
void check_replaceable(const std::filesystem::path& file, std::string_view start);

/// Writes a file atomically. It will replace only a file of the same kind.
class StoredWriter {
 public:
  StoredWriter(const std::filesystem::path& file, const StoredKind& kind);

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void put(Number number) {
    pending_.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (pending_.size() > (1U << 20U)) flush();
  }
  void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }
  void put(std::string_view text);
  void put(const Snapshot& snapshot);
  void commit();

 private:
  void flush();

  std::string name_;
  AtomicFile file_;
  std::string pending_;
  std::uint64_t checksum_;
  std::size_t written_ = 0;
};

/// Failures throw `Error`, naming the file.
class StoredReader {
 public:
  StoredReader(const std::filesystem::path& file, const StoredKind& kind);

  template <class Number>
  Number get() {
    Number number{};
    take(sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
    return number;
  }
  /// Of things that take at least `bytes_each`, so that a false count cannot exhaust memory.
  std::size_t get_count(std::size_t bytes_each);
  std::string get_text() { return std::string(take(get_count(1))); }
  Snapshot get_snapshot();

  [[nodiscard]] bool at_end() const { return position == bytes_.size(); }
  [[noreturn]] void damaged() const;

  int version = 0;
  std::size_t position = 0;

 private:
  std::string_view take(std::size_t size);

  std::string name_;
  std::string bytes_;
};

}  // namespace wriggle
