#include "viewer/window/recent.h"

#include <cstdlib>
#include <fstream>
#include <string>

#include "runner/files.h"

namespace wriggle::viewer {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view heading = "wriggle recent 1";
constexpr std::size_t most_kept = 20;

fs::path list_file() {
  const char* state = std::getenv("XDG_STATE_HOME");
  const char* home = std::getenv("HOME");
  if (state != nullptr && *state == '/') return fs::path(state) / "wriggle/recent";
  return home != nullptr ? fs::path(home) / ".local/state/wriggle/recent" : fs::path();
}

}  // namespace

std::vector<fs::path> recent_files() {
  std::ifstream in(list_file());
  std::vector<fs::path> files;
  std::string line;
  if (!std::getline(in, line) || line != heading) return files;
  for (std::error_code ignored; files.size() < most_kept && std::getline(in, line);) {
    if (fs::exists(line, ignored)) files.emplace_back(line);
  }
  return files;
}

void remember_recent(const fs::path& file) {
  try {
    const fs::path latest = fs::canonical(file);
    std::string text = std::string(heading) + "\n" + latest.string() + "\n";
    for (const fs::path& other : recent_files())
      text += other == latest ? "" : other.string() + "\n";
    fs::create_directories(list_file().parent_path());
    write_file(list_file(), text);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a home may be read-only.
  }
}

}  // namespace wriggle::viewer
