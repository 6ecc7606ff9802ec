#include "runner/jobs/scenes.h"

#include <algorithm>
#include <fstream>

#include "runner/error.h"
#include "runner/host.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

std::string opening_comment(const fs::path& file) {
  std::ifstream in(file);
  std::string about;
  for (std::string line; std::getline(in, line) && line.starts_with("# ");)
    about += line.substr(about.empty() ? 2 : 1);
  return about;
}

}  // namespace

std::vector<ShippedScene> shipped_scenes() {
  std::vector<ShippedScene> all;
  std::error_code absent;
  const fs::path folder = fs::canonical(data_folder() / "scenes", absent);
  for (const fs::path& file : fs::recursive_directory_iterator(folder, absent)) {
    if (file.extension() == ".yaml" && !file.filename().string().starts_with('_'))
      all.push_back({file.lexically_relative(folder), file, opening_comment(file)});
  }
  std::ranges::sort(all, {}, &ShippedScene::name);
  return all;
}

Value list_scenes(const fs::path& copy_to) {
  const fs::path folder = fs::canonical(data_folder() / "scenes");
  if (!copy_to.empty()) {
    std::error_code failure;
    if (fs::exists(copy_to, failure) && !fs::is_empty(copy_to, failure))
      throw Error(copy_to.string() + ": this is not empty; choose a new folder");
    fs::copy(folder, copy_to, fs::copy_options::recursive, failure);
    if (failure) throw Error(copy_to.string() + ": cannot copy them there: " + failure.message());
  }
  Value::List scenes;
  for (const ShippedScene& scene : shipped_scenes())
    scenes.emplace_back(Value::Map{{"name", scene.name}, {"about", scene.about}});
  return Value::Map{{"folder", (copy_to.empty() ? folder : copy_to).string()}, {"scenes", scenes}};
}

}  // namespace wriggle
