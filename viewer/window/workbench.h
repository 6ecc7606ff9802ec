// What the window has open: one motion, perhaps its result folder, a search and a ghost. It knows
// nothing of ImGui or OpenGL.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "runner/watching/file_watch.h"
#include "runner/watching/folder_contents.h"
#include "runner/watching/search_process.h"
#include "viewer/overlays.h"
#include "viewer/player.h"

namespace wriggle::viewer {

/// The first file has to open. After that, whatever fails leaves all as it was, and `error()` says
/// why.
class Workbench {
 public:
  explicit Workbench(WindowOptions options);

  /// Follows files and searches. Call it for each frame.
  void poll();

  void open(const std::filesystem::path& path);
  /// One scene of the open folder, with the camera kept.
  void pick(const std::filesystem::path& file);
  /// Never over a file that this window has not written.
  bool save(const std::filesystem::path& file);

  /// Shows another motion as a ghost, or none for an empty path.
  void compare(const std::filesystem::path& path);
  void draw_rival(Drawing& drawing) const;
  [[nodiscard]] std::string rival() const { return rival_ ? rival_->file.string() : ""; }

  [[nodiscard]] bool can(const std::string& job) const;
  void search(const std::string& job);
  void stop_search();
  [[nodiscard]] bool searching() const { return search_ != nullptr; }
  [[nodiscard]] const std::optional<FolderContents>& folder() const { return folder_; }

  /// Changes the scene. A plan that is shown gives way to the scene that it answers, which is then
  /// planned again. False if the change was refused.
  bool edit(const std::function<void(LiveScene&)>& change);

  struct Selection {
    std::string model;
    std::string body;  ///< Empty for a soft body.

    [[nodiscard]] std::string name() const { return body.empty() ? model : model + "." + body; }
    bool operator==(const Selection&) const = default;
  };
  std::optional<Selection> selection;

  /// What to say over the picture: how far a search is, or that the scene waits for one.
  [[nodiscard]] std::string hint() const;

  [[nodiscard]] Player& player() const { return *shown_->player; }
  [[nodiscard]] LiveScene* scene() const { return shown_->motion->live(); }
  [[nodiscard]] const std::filesystem::path& file() const { return shown_->file; }

  /// Of the file, and of the result folder that it is in.
  [[nodiscard]] std::string name() const;

  /// Runs `action`. What it returns is the new `status()`, and what it throws the new `error()`.
  bool attempt(const std::function<std::string()>& action);
  [[nodiscard]] const std::string& status() const { return status_; }
  [[nodiscard]] std::string error() const;

 private:
  struct Shown {
    std::filesystem::path file;
    Catalogue catalogue;
    std::unique_ptr<Motion> motion{};
    std::optional<Player> player{};
    std::optional<Ghost> ghost{};
  };

  [[nodiscard]] std::unique_ptr<Shown> load(const std::filesystem::path& file,
                                            const ViewOptions& view) const;
  void show(const std::filesystem::path& file, bool keep_camera);
  void enter(const std::filesystem::path& path);
  void follow_folder();
  [[nodiscard]] bool shows_plan() const;

  WindowOptions options_;
  std::unique_ptr<Shown> shown_;
  std::unique_ptr<Shown> rival_;
  FileWatch sources_;
  std::vector<std::filesystem::path> saved_;

  std::optional<FolderContents> folder_;
  FileWatch folder_watch_;
  bool outdated_ = false;  ///< The folder has a better scene than the one shown.
  std::unique_ptr<SearchProcess> search_;

  std::chrono::steady_clock::time_point next_poll_;
  bool planning_ = false;
  std::string progress_;
  std::string status_;
  std::string error_;
};

/// The first of `STEM.EXTENSION`, `STEM-2.EXTENSION` and so on that is not there.
std::filesystem::path unused_name(const std::string& stem, const std::string& extension);

}  // namespace wriggle::viewer
