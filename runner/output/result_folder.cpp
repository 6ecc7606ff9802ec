#include "runner/output/result_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "runner/document/yaml.h"
#include "runner/error.h"
#include "runner/files.h"

namespace wriggle {
namespace fs = std::filesystem;
namespace {

constexpr int folder_format = 1;

bool is_draft(const fs::directory_entry& entry) {
  return entry.path().filename().string().starts_with(".draft-");
}

}  // namespace

fs::path new_result_folder(const std::string& name) {
  fs::create_directories("results");
  for (int number = 1;; ++number) {
    fs::path folder = fs::path("results") / fmt::format("{}-{}", name, number);
    if (!fs::exists(fs::symlink_status(folder)) && fs::create_directory(folder)) return folder;
  }
}

ResultFolder::ResultFolder(const Destination& destination, std::string_view job,
                           const std::string& name, const std::string& identity,
                           Progress& progress) {
  if (destination.out.empty() && destination.resume)
    throw Error("--resume needs --out, to know what to go on from");
  fs::path folder = destination.out;
  try {
    if (folder.empty()) {
      folder = new_result_folder(name);
      progress.note("Results go to " + folder.string());
    }
    fs::create_directories(folder);
    path_ = fs::canonical(folder);
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: cannot make this folder: {}", error.path1().string(),
                            error.code().message()));
  }

  // A file system without locks gives another error, and is used without.
  lock_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  try {
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw Error(folder.string() + ": another job is using this folder");
    }
    claim(destination.resume, Value::Map{{"format", folder_format},
                                         {"job", job},
                                         {"identity", identity},
                                         {"made_by", provenance()}});
  } catch (...) {
    close(lock_);
    throw;
  }
}

ResultFolder::~ResultFolder() { close(lock_); }

void ResultFolder::claim(bool resume, const Value& label) const {
  const auto refuse = [&](std::string_view cause) {
    return Error(fmt::format("{}: {}", path_.string(), cause));
  };
  if (fs::exists(path_ / "job.json")) {
    if (!resume)
      throw refuse("this folder holds a result already; choose another, or go on with --resume");
    const Value found = read_yaml(path_ / "job.json");
    if (found["format"].number() > folder_format)
      throw refuse("this folder was written by a newer Wriggle");
    if (found["job"].text() != label["job"].text() ||
        found["identity"].text() != label["identity"].text()) {
      throw refuse(
          "this folder was begun with another scene, seed or settings, so it cannot be resumed "
          "with these");
    }
  } else if (std::ranges::all_of(fs::directory_iterator(path_), is_draft)) {
    write("job.json", to_json(label));
  } else {
    throw refuse("this folder is not empty; choose a new one");
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (is_draft(entry)) fs::remove(entry);
  }
}

void ResultFolder::write(const std::string& name, std::string_view bytes) const {
  write_file(path_ / name, bytes);
}

std::optional<Value> ResultFolder::result() const {
  if (!fs::exists(path_ / "result.json")) return {};
  return read_yaml(path_ / "result.json").without("format");
}

void ResultFolder::finish(const Value& result) const {
  write("result.json", to_json(result.with("format", folder_format)));
}

void ResultFolder::abandon() const {
  std::error_code ignored;
  if (std::distance(fs::directory_iterator(path_, ignored), {}) == 1) {
    fs::remove(path_ / "job.json", ignored);
  }
}

std::string name_of_scene(const Value& document) {
  const std::string* file = document.place().file;
  return file == nullptr ? "scene" : fs::path(*file).stem().string();
}

}  // namespace wriggle
