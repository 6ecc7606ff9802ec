// The scenes that come with Wriggle.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/document/value.h"

namespace wriggle {

struct ShippedScene {
  std::string name;  ///< Its path among them, such as "snake/wave.yaml".
  std::filesystem::path file;
  std::string about;  ///< The comment that it begins with.
};

/// In order of their names.
std::vector<ShippedScene> shipped_scenes();

/// The result of `wriggle scenes`. With a `copy_to`, which must be new or empty, it copies them all
/// there with the files that they need. Throws `Error`.
Value list_scenes(const std::filesystem::path& copy_to);

}  // namespace wriggle
