#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "runner/files.h"
#include "runner/scene/scene.h"

namespace wriggle {

/// `wriggle evolve` or `wriggle plan` in a process of its own. It can be stopped at any moment, and
/// cannot stall or crash a window; what it has found is in its folder.
class SearchProcess {
 public:
  /// Searches `document`, a changed copy of `scene`'s, into a new folder under `results/`.
  SearchProcess(const std::string& job, const Scene& scene, const Value& document,
                const std::vector<std::string>& plugins);
  SearchProcess(const SearchProcess&) = delete;
  SearchProcess& operator=(const SearchProcess&) = delete;
  ~SearchProcess();

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool running();

  /// The last that it has said of how far it is, if anything.
  [[nodiscard]] std::string progress() const;

  /// Once it has ended: what it said, if it left no result.
  [[nodiscard]] std::optional<std::string> failure() const;

 private:
  /// Its lines that tell of progress, or else the others.
  [[nodiscard]] std::vector<std::string> said(bool of_progress) const;

  ScratchFolder scratch_;
  std::filesystem::path folder_;
  pid_t process_ = 0;
};

}  // namespace wriggle
