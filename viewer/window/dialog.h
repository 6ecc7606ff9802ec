#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runner/jobs/scenes.h"
#include "viewer/window/workbench.h"

namespace wriggle::viewer {

/// Asks for a file: from the gallery of shipped scenes, a folder, the recent ones, or as typed.
class Dialog {
 public:
  enum class Purpose { open, compare, save };

  void ask(Purpose purpose, const Workbench& bench);
  void show(Workbench& bench);

  [[nodiscard]] bool visible() const { return visible_; }
  /// Whether it takes what is typed, which begins and ends a little later than it is visible.
  [[nodiscard]] bool ready() const { return focused_; }
  void accept() { accepted_ = true; }
  void cancel() { visible_ = false; }

 private:
  void browse(const std::filesystem::path& folder);
  void choose(const std::filesystem::path& path);
  void show_gallery();
  void show_files();
  void show_sources();

  Purpose purpose_ = Purpose::open;
  bool visible_ = false;
  bool focused_ = false;
  bool accepted_ = false;
  std::string typed_;

  std::vector<ShippedScene> gallery_;
  std::vector<std::filesystem::path> recent_;
  std::filesystem::path folder_;
  std::vector<std::string> entries_;  ///< A folder's name ends in '/'.
};

}  // namespace wriggle::viewer
