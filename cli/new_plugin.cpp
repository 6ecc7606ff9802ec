#include "cli/new_plugin.h"

#include <unistd.h>

#include <algorithm>

#include "formats/plain_text.h"
#include "runner/error.h"
#include "runner/files.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

void check_name(const std::string& name, const Catalogue& catalogue) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  if (name.find_first_of(letters) != 0 ||
      name.find_first_not_of(std::string(letters) + "0123456789_-") != std::string::npos ||
      !Value::plain(name).is(Value::Type::text)) {
    throw Error(
        "'" + name +
        "' cannot name a plugin: begin with a letter, and use only letters, digits, '_' and '-'");
  }
  for (const char* reserved : {"all", "clean", "help", "install", "package", "test"}) {
    if (name == reserved)
      throw Error("CMake keeps the name '" + name + "' for itself; choose another");
  }
  if (const LoadedType* taken = catalogue.find(name)) {
    throw Error("there is a " + std::string(name_of(taken->kind)) + " called '" + name +
                "' already; choose another name");
  }
  if (fs::exists(fs::symlink_status(name)))
    throw Error(name + ": this exists already, and is left as it is");
}

std::string filled(std::string text, const std::string& name) {
  constexpr std::string_view blank = "@NAME@";
  for (std::size_t at = 0; (at = text.find(blank, at)) != std::string::npos;)
    text.replace(at, blank.size(), name);
  return text;
}

}  // namespace

Value new_plugin(const std::string& kind, const std::string& name, bool bullet,
                 const Catalogue& catalogue) {
  const fs::path templates = data_folder() / "templates";
  std::vector<std::string> kinds;
  for (const fs::directory_entry& entry : fs::directory_iterator(templates)) {
    if (entry.is_directory()) kinds.push_back(entry.path().filename());
  }
  std::ranges::sort(kinds);
  if (std::ranges::count(kinds, kind) == 0)
    throw Error("there is no template for a '" + kind + "'. " + suggestion(kind, kinds));
  check_name(name, catalogue);
  if (bullet && kind != "model")
    throw Error("--bullet is for a model, the only kind that holds bodies");
  std::vector folders{templates, templates / kind};
  if (bullet) folders.push_back(templates / kind / "bullet");

  // The kind's own files, and those that all kinds share.
  const fs::path draft = ".draft-" + std::to_string(getpid());
  std::vector<std::string> files;
  try {
    fs::create_directory(draft);
    for (const fs::path& folder : folders) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_directory()) continue;
        const fs::path file = entry.path().filename() == "plugin.cpp" ? fs::path(name + ".cpp")
                                                                      : entry.path().filename();
        write_file(draft / file, filled(read_file(entry.path(), 1U << 20U), name));
        if (std::ranges::count(files, (name / file).string()) == 0) files.push_back(name / file);
      }
    }
    fs::rename(draft, name);
  } catch (...) {
    fs::remove_all(draft);
    throw;
  }
  std::ranges::sort(files);
  return Value::Map{
      {"folder", name}, {"files", files}, {"prefix", program_folder().parent_path().string()}};
}

}  // namespace wriggle
