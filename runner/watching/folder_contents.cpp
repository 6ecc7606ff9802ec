#include "runner/watching/folder_contents.h"

#include <wriggle/parameters.h>

#include <array>
#include <fstream>
#include <sstream>

#include "formats/plain_text.h"
#include "runner/document/yaml.h"

namespace wriggle {
namespace fs = std::filesystem;

FolderContents::FolderContents(fs::path path) : folder(std::move(path)) {
  std::error_code ignored;
  if (fs::exists(folder / "result.json", ignored)) result = read_yaml(folder / "result.json");
  for (const char* name : {"scene.yaml", "so_far.yaml", "plan.yaml", "best.yaml"}) {
    if (fs::exists(folder / name, ignored)) scene = folder / name;
  }
  std::ifstream history(folder / "history.csv");
  std::string line;
  for (std::getline(history, line); std::getline(history, line);) {
    std::istringstream row(line);
    std::array<std::string, 5> cells;
    for (std::string& cell : cells) std::getline(row, cell, ',');
    best.push_back(parse_number(cells[2]).value_or(automatic));
    mean.push_back(parse_number(cells[4]).value_or(automatic));
  }
}

bool FolderContents::fits(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path / "job.json", ignored);
}

std::vector<fs::path> FolderContents::files() const {
  return {folder / "history.csv", folder / "result.json"};
}

}  // namespace wriggle
