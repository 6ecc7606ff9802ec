#include "runner/watching/file_watch.h"

#include <utility>

#include "runner/document/document.h"
#include "runner/document/path.h"

namespace wriggle {
namespace fs = std::filesystem;

FileWatch::Stamp FileWatch::stamp_of(const fs::path& file) {
  std::error_code absent;
  return {fs::last_write_time(file, absent), fs::file_size(file, absent)};
}

void FileWatch::add(const fs::path& file) {
  if (!stamps_.contains(file)) stamps_[file] = stamp_of(file);
}

void FileWatch::add(const Scene& scene) {
  add_sources(scene.written);
  for (const std::string& key : scene.files) add(file_named_by(lookup(scene.document, key)));
}

void FileWatch::add_sources(const Value& value) {
  if (value.place().file != nullptr && value.place().line > 0) add(*value.place().file);
  for (const Value::Entry& entry : value.entries()) add_sources(entry.value);
}

bool FileWatch::changed() {
  bool differs = false;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    differs |= std::exchange(stamp, now) != now;
  }
  return std::exchange(unsettled_, differs) && !differs;
}

}  // namespace wriggle
