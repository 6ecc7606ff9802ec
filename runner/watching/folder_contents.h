#pragma once

#include <filesystem>
#include <vector>

#include "runner/document/value.h"

namespace wriggle {

/// What a result folder holds at this moment. It may still be being written.
struct FolderContents {
  explicit FolderContents(std::filesystem::path path);

  /// Whether a folder is one that a job has begun.
  static bool fits(const std::filesystem::path& path);

  /// Those whose change is worth another look.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

  std::filesystem::path folder;
  std::filesystem::path scene;  ///< The result, or else the best so far, or else the start.
  Value result;                 ///< Null until it is finished.
  std::vector<double> best;     ///< By generation.
  std::vector<double> mean;
};

}  // namespace wriggle
