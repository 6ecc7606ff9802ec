#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "runner/scene/scene.h"

namespace wriggle {

/// Notices when files have been written, by polling: that works on any file system, and with
/// editors that save by renaming.
class FileWatch {
 public:
  void add(const std::filesystem::path& file);

  /// The files that a scene was read from, and those that it names.
  void add(const Scene& scene);

  /// True once for a change, and only at the next call after it, so that the writer has finished.
  bool changed();

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static Stamp stamp_of(const std::filesystem::path& file);
  void add_sources(const Value& value);

  std::map<std::filesystem::path, Stamp> stamps_;
  bool unsettled_ = false;
};

}  // namespace wriggle
