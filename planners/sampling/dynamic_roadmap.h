// A roadmap that follows moving obstacles (Leven and Hutchinson, 2000; Kallmann and Matarić, 2004).
// Each cell of the workspace lists the edges that it blocks, and with them their nodes.
#pragma once

#include <wriggle/spaces.h>

#include <array>
#include <map>
#include <optional>
#include <unordered_map>

#include "planners/sampling/prm.h"

namespace wriggle::sampling {

class DynamicRoadmap {
 public:
  struct Settings {
    PrmSettings roadmap{.nodes = 500, .neighbours = 6};
    double cell = 0.08;  ///< m
  };

  explicit DynamicRoadmap(const Settings& settings) : settings_(settings) {}

  /// Builds the roadmap among the obstacles as they are, from `stored` text if there is any. It is
  /// called for each query, and does nothing while the body and its place are the same.
  void prepare(Search& search, const Query& query, std::string_view stored = {},
               std::string_view file = {});

  /// Brings the cells up to date and searches the roadmap, or else grows trees of edges up to
  /// `range`. Each search may have a space of its own. An empty path means that the budget is
  /// spent.
  [[nodiscard]] Path plan(Search& search, const Query& query, double range);

  /// Adds a solution of the last query, if the roadmap had none, for those to come.
  void learn(const Path& path);

  /// Of the last query, whose space must still live.
  [[nodiscard]] std::string save() const { return roadmap_->save(); }

  std::size_t blocked = 0;  ///< How many edges the cells blocked in the last query.
  bool fell_back = false;

 private:
  struct Cell {
    Vec3 centre;
    bool occupied;
    std::vector<int> edges{};
  };

  void use(const ConfigurationSpace& space);
  void map_new_edges();
  void update_cells();
  /// Where obstacles were, and are, that have moved since the last call.
  [[nodiscard]] std::vector<Coverable::Ball> changed_places();
  [[nodiscard]] std::vector<Coverable::Ball> cover(View configuration) const;
  [[nodiscard]] std::vector<int> cells_of(View configuration);
  [[nodiscard]] Coverable::Ball ball_of(const Vec3& centre) const;

  Settings settings_;
  const ConfigurationSpace* space_ = nullptr;
  const Coverable* coverable_ = nullptr;  ///< The same space. If null, there are no cells.
  std::optional<Roadmap> roadmap_;
  std::vector<std::string> names_;
  std::vector<Coverable::Ball> first_cover_;
  std::vector<Coverable::Ball> obstacles_;

  std::vector<Cell> cells_;
  std::unordered_map<std::uint64_t, int> cell_numbers_;
  std::map<std::array<long, 3>, std::vector<int>> blocks_;  ///< The cells of each.
  std::vector<int> blockers_;  ///< For each edge but the newest, its occupied cells.
};

}  // namespace wriggle::sampling
