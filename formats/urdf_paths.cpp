#include "formats/urdf_paths.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <sstream>

#include "formats/bytes.h"
#include "formats/xml.h"

namespace wriggle::urdf {
namespace fs = std::filesystem;
namespace {

using Paths = std::vector<fs::path>;

Paths paths_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value == nullptr ? "" : value);
  Paths paths;
  for (std::string path; std::getline(list, path, ':');) {
    if (!path.empty()) paths.emplace_back(path);
  }
  return paths;
}

std::span<const fs::path> nearest(const Paths& folders, std::size_t count) {
  return std::span(folders).first(std::min(count, folders.size()));
}

/// In the order of their names, so that the same package is found every time.
Paths folders_in(std::span<const fs::path> parents) {
  Paths folders;
  for (const fs::path& parent : parents) {
    const auto first = std::ssize(folders);
    std::error_code error;
    for (fs::directory_iterator at(parent, error), end; at != end; at.increment(error)) {
      if (at->is_directory(error)) folders.push_back(at->path());
    }
    std::sort(folders.begin() + first, folders.end());
  }
  return folders;
}

/// Empty unless the folder has a sound package.xml.
std::string package_name(const fs::path& folder) try {
  std::error_code ignored;
  if (!fs::is_regular_file(folder / "package.xml", ignored)) return {};
  XmlFile manifest(folder / "package.xml", "package");
  const char* text = manifest.child(manifest.root(), "name").GetText();
  std::string name;
  std::istringstream(text == nullptr ? "" : text) >> name;
  return name;
} catch (const FormatError&) {
  return {};
}

}  // namespace

MeshFinder::MeshFinder(const fs::path& urdf)
    : beside_(urdf.parent_path()),
      above_{fs::absolute(urdf).lexically_normal().parent_path()},
      roots_(paths_in("ROS_PACKAGE_PATH")) {
  while (above_.back().has_relative_path()) above_.push_back(above_.back().parent_path());
  for (const fs::path& prefix : paths_in("AMENT_PREFIX_PATH")) roots_.push_back(prefix / "share");
}

// Those above the file, those beside it or one repository away, and those under the roots.
const std::multimap<std::string, fs::path>& MeshFinder::packages() {
  if (packages_) return *packages_;
  packages_.emplace();
  const Paths in_roots = folders_in(roots_);
  for (const Paths& folders :
       {above_, folders_in(nearest(above_, 4)), roots_, in_roots, folders_in(in_roots)}) {
    for (const fs::path& folder : folders) {
      if (std::string name = package_name(folder); !name.empty()) packages_->emplace(name, folder);
    }
  }
  return *packages_;
}

MeshFinder::Search MeshFinder::find(std::string name) {
  Search search;
  const auto look = [&](const fs::path& path) {
    if (!search.found.empty() || std::ranges::count(search.tried, path.string()) > 0) return;
    if (!search.guessed) search.tried.push_back(path.string());
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) search.found = path;
  };
  const auto strip = [&](std::string_view prefix) {
    const bool found = name.starts_with(prefix);
    if (found) name.erase(0, prefix.size());
    return found;
  };
  std::ranges::replace(name, '\\', '/');
  strip("file://");
  const bool in_package = strip("package://") || strip("model://");
  look(beside_ / name);
  const bool absolute = !in_package && name.starts_with('/');
  name.erase(0, name.find_first_not_of('/'));

  if (in_package) {
    for (const fs::path& folder : above_) look(folder / name);
    for (const fs::path& root : roots_) look(root / name);
    if (!search.found.empty()) return search;
    const auto [first, last] = packages().equal_range(name.substr(0, name.find('/')));
    name.erase(0, name.find('/') + 1);
    for (auto package = first; package != last; ++package) look(package->second / name);
  }
  // A download often renames the package, so the nearest folders are also tried in its place.
  constexpr std::size_t near = 3;
  if (!absolute) {
    for (const fs::path& folder : nearest(above_, near)) look(folder / name);
  }
  if (!search.found.empty()) return search;

  // The path is that of another machine or layout. Its longest tail is the likeliest.
  constexpr std::ptrdiff_t longest_tail = 8;
  search.guessed = true;
  for (auto slashes = std::ranges::count(name, '/'), start = 0L; slashes >= 0; --slashes) {
    if (slashes < longest_tail) {
      for (const fs::path& folder : nearest(above_, near)) look(folder / name.substr(start));
    }
    start = static_cast<long>(name.find_first_not_of('/', name.find('/', start)));
    if (start < 0) break;
  }
  return search;
}

}  // namespace wriggle::urdf
