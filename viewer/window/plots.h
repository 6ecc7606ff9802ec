#pragma once

#include <set>
#include <string>

#include "runner/output/plot.h"
#include "viewer/window/widgets.h"
#include "viewer/window/workbench.h"

namespace wriggle::viewer {

/// Channels against time, below the picture.
class Plots {
 public:
  static constexpr std::size_t most = 12;

  [[nodiscard]] bool empty() const { return chosen_.empty(); }
  [[nodiscard]] bool has(const std::string& channel) const { return chosen_.contains(channel); }
  /// Drops those that are not among `channels`.
  void keep_only(const std::vector<Channel>& channels);
  void toggle(const std::string& channel);

  void show_choice(Workbench& bench);
  void show(const Player& player, const Area& area) const;

  /// Writes what is plotted as CSV and as SVG, under new names.
  void save(Workbench& bench) const;

 private:
  [[nodiscard]] std::vector<Curve> curves(const Playhead& playhead) const;

  std::set<std::string> chosen_;
  std::string filter_;
};

}  // namespace wriggle::viewer
