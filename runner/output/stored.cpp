#include "runner/output/stored.h"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <fstream>

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t largest_file = std::size_t{4} << 30U;
constexpr std::uint64_t no_bytes = 0xcbf29ce484222325U;

std::uint64_t fnv1a(std::uint64_t sum, std::string_view bytes) {
  for (const unsigned char byte : bytes) sum = (sum ^ byte) * 0x100000001b3U;
  return sum;
}

std::string title_of(const StoredKind& kind) { return fmt::format("wriggle {} ", kind.name); }

bool begins_with(const fs::path& file, std::string_view start) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  std::string head(start.size(), '\0');
  std::ifstream(file, std::ios::binary)
      .read(head.data(), static_cast<std::streamsize>(head.size()));
  return head == start;
}

fs::path replaceable(const fs::path& file, const StoredKind& kind) {
  check_replaceable(file, title_of(kind));
  return file;
}

}  // namespace

bool is_stored(const fs::path& file, const StoredKind& kind) {
  return begins_with(file, title_of(kind));
}

void check_replaceable(const fs::path& file, std::string_view start) {
  std::error_code ignored;
  if (fs::is_regular_file(file, ignored) && fs::file_size(file) > 0 && !begins_with(file, start)) {
    throw Error(file.string() +
                ": this file holds something else, and is left as it is; choose another name");
  }
}

StoredWriter::StoredWriter(const fs::path& file, const StoredKind& kind)
    : name_(file.string()),
      file_(replaceable(file, kind)),
      pending_(fmt::format("{}{}\n", title_of(kind), kind.version)),
      checksum_(no_bytes) {}

void StoredWriter::put(std::string_view text) {
  put_count(text.size());
  pending_ += text;
}

void StoredWriter::put(const Snapshot& snapshot) {
  put_count(snapshot.fields.size());
  for (const Snapshot::Field& field : snapshot.fields) {
    put(field.name);
    put_count(field.values.size());
    for (const double value : field.values) put(value);
  }
}

void StoredWriter::flush() {
  written_ += pending_.size();
  if (written_ + sizeof checksum_ > largest_file) {
    throw Error(fmt::format("{}: this would pass the limit of 4 GB, and so could not be read again",
                            name_));
  }
  checksum_ = fnv1a(checksum_, pending_);
  file_.append(pending_);
  pending_.clear();
}

void StoredWriter::commit() {
  flush();
  put(checksum_);
  file_.append(pending_);
  file_.commit();
}

StoredReader::StoredReader(const fs::path& file, const StoredKind& kind) : name_(file.string()) {
  const std::string title = title_of(kind);
  // A large file of another kind is not worth reading.
  if (std::error_code ignored; !fs::is_regular_file(file, ignored) ||
                               access(file.c_str(), R_OK) != 0 || is_stored(file, kind))
    bytes_ = read_file(file, largest_file);
  if (!bytes_.starts_with(title))
    throw Error(fmt::format("{}: this is not a Wriggle {}", name_, kind.name));
  const char* end =
      std::from_chars(bytes_.data() + title.size(), bytes_.data() + bytes_.size(), version).ptr;
  if (version > kind.version) {
    throw NewerFormat(
        fmt::format("{}: this {} has format {}, and needs a newer Wriggle; this one reads up to {}",
                    name_, kind.name, version, kind.version));
  }
  const auto content = static_cast<std::size_t>(end - bytes_.data()) + 1;
  if (version < 1 || bytes_.size() < content + sizeof(std::uint64_t)) damaged();
  position = bytes_.size() - sizeof(std::uint64_t);
  const auto checksum = get<std::uint64_t>();
  bytes_.resize(bytes_.size() - sizeof checksum);
  if (checksum != fnv1a(no_bytes, bytes_)) damaged();
  position = content;
}

void StoredReader::damaged() const { throw Error(name_ + ": this file is damaged or cut short"); }

std::string_view StoredReader::take(std::size_t size) {
  if (size > bytes_.size() - position) damaged();
  position += size;
  return std::string_view(bytes_).substr(position - size, size);
}

std::size_t StoredReader::get_count(std::size_t bytes_each) {
  const std::size_t count = get<std::uint32_t>();
  if (count * bytes_each > bytes_.size() - position) damaged();
  return count;
}

Snapshot StoredReader::get_snapshot() {
  Snapshot snapshot;
  snapshot.fields.resize(get_count(8));
  for (Snapshot::Field& field : snapshot.fields) {
    field.name = get_text();
    field.values.resize(get_count(sizeof(double)));
    for (double& value : field.values) value = get<double>();
  }
  return snapshot;
}

}  // namespace wriggle
