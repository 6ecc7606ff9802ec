// Finds the meshes of a URDF file without ROS, wherever its packages were unpacked.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace wriggle::urdf {

class MeshFinder {
 public:
  struct Search {
    std::filesystem::path found{};     ///< Empty if there is none.
    bool guessed = false;              ///< Only the tail of the path matches.
    std::vector<std::string> tried{};  ///< Without the tails.
  };

  explicit MeshFinder(const std::filesystem::path& urdf);

  /// `name` is a mesh's `filename`.
  Search find(std::string name);

 private:
  const std::multimap<std::string, std::filesystem::path>& packages();

  std::filesystem::path beside_;
  std::vector<std::filesystem::path> above_;  ///< The file's folder, and those up to the root.
  std::vector<std::filesystem::path> roots_;  ///< Where the environment says that packages lie.
  std::optional<std::multimap<std::string, std::filesystem::path>> packages_;
};

}  // namespace wriggle::urdf
