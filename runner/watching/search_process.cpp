#include "runner/watching/search_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <system_error>

#include "runner/document/yaml.h"
#include "runner/error.h"
#include "runner/output/result_folder.h"

extern char** environ;

namespace wriggle {
namespace fs = std::filesystem;

SearchProcess::SearchProcess(const std::string& job, const Scene& scene, const Value& document,
                             const std::vector<std::string>& plugins)
    : folder_(new_result_folder(name_of_scene(document))) {
  const fs::path file = scratch_.path / "scene.yaml";
  write_file(file, to_yaml(scene.relocated(document, scratch_.path)));
  std::vector<std::string> words{program_folder() / "wriggle", job, file, "--out", folder_};
  for (const std::string& plugin : plugins) words.push_back("--plugin=" + plugin);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, (scratch_.path / "said").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
  const int cause =
      posix_spawn(&process_, pointers[0], &streams, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (cause != 0)
    throw Error("cannot start " + words[0] + ": " + std::generic_category().message(cause));
  setpriority(PRIO_PROCESS, process_, 10);
}

// A search loses nothing by a kill that it would not lose by any other stop.
SearchProcess::~SearchProcess() {
  if (!running()) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

bool SearchProcess::running() {
  if (process_ != 0 && waitpid(process_, nullptr, WNOHANG) != 0) process_ = 0;
  return process_ != 0;
}

std::vector<std::string> SearchProcess::said(bool of_progress) const {
  std::vector<std::string> lines;
  std::ifstream file(scratch_.path / "said");
  for (std::string line; std::getline(file, line);) {
    if ((line.starts_with("[#") || line.starts_with("[-")) == of_progress) lines.push_back(line);
  }
  return lines;
}

std::string SearchProcess::progress() const {
  const std::vector<std::string> lines = said(true);
  return lines.empty() ? "" : lines.back().substr(lines.back().find(']') + 1);
}

std::optional<std::string> SearchProcess::failure() const {
  std::error_code ignored;
  if (fs::exists(folder_ / "result.json", ignored)) return {};
  std::string words;
  for (const std::string& line : said(false)) words += line + "\n";
  return words.empty() ? "The search was ended from outside." : words;
}

}  // namespace wriggle
