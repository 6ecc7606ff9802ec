#include "planners/sampling/prm.h"

#include <algorithm>

namespace wriggle::sampling {
namespace {

using Status = Roadmap::Edge::Status;

constexpr std::size_t batch_size = 64;

class Prm {
 public:
  Prm(Search& search, Roadmap& roadmap, const PrmSettings& settings)
      : search_(search), roadmap_(roadmap), nodes_(roadmap.nodes), settings_(settings) {}

  Path solve(const Query& query) {
    block_invalid_nodes();
    grow(settings_.nodes - nodes_.size(), {});
    const int start = enter(query.start);
    std::vector<int> goals;
    goals.reserve(query.goals.size());
    for (const Configuration& goal : query.goals) goals.push_back(enter(goal));

    while (!search_.spent()) {
      const Roadmap::Route route = roadmap_.shortest_route(start, goals);
      search_.charge(route.expanded);
      if (route.found) {
        if (holds(route)) return follow(start, route);
        continue;
      }
      // Uniform samples seldom fall in a narrow place, so most go around the end that is cut off.
      const std::vector<int> from_start = roadmap_.reachable({&start, 1});
      const std::vector<int> from_goals = roadmap_.reachable(goals);
      const std::vector<int>& smaller =
          from_start.size() < from_goals.size() ? from_start : from_goals;
      search_.charge(nodes_.size() / 8);
      const int more = 16 + static_cast<int>(smaller.size()) / 4;
      grow(more, smaller);
      grow(more / 2, {});
    }
    return {};
  }

  Path look_up(const Query& query) {
    constexpr int most_routes = 10;
    const int start = enter(query.start);
    const int goal = enter(query.goals[0]);
    for (int i = 0; i < most_routes; ++i) {
      const Roadmap::Route route = roadmap_.shortest_route(start, {&goal, 1});
      if (!route.found) break;
      // The goal is the likeliest to be hemmed in, so its end is tried first.
      if (std::all_of(route.edges.rbegin(), route.edges.rend(),
                      [&](int edge) { return is_passable(edge); }) &&
          holds(route)) {
        return follow(start, route);
      }
    }
    return {};
  }

 private:
  /// A roadmap from elsewhere may have nodes that are now in collision or beyond a limit.
  void block_invalid_nodes() {
    for (int node = 0; node < nodes_.size(); ++node) {
      bool valid = std::ranges::equal(
          nodes_[node], search_.space.coordinates(), [](double value, const Coordinate& at) {
            return at.wraps || (value >= at.range.min && value <= at.range.max);
          });
      if (valid) search_.space.check(nodes_[node], {&valid, 1});
      if (!valid) roadmap_.block_node(node);
    }
  }

  /// Adds `count` valid nodes: near the nodes `around`, or anywhere if there are none.
  void grow(int count, std::span<const int> around) {
    const std::size_t size = search_.dimensions();
    const double widest = 0.2 * search_.extent();
    Configuration batch(batch_size * size);
    std::array<bool, batch_size> valid{};
    while (count > 0 && !search_.spent()) {
      for (std::size_t i = 0; i < batch_size; ++i) {
        const std::span<double> slot = std::span(batch).subspan(i * size, size);
        if (around.empty()) {
          search_.space.sample(search_.random, slot);
        } else {
          search_.sample_near(nodes_[around[search_.random.below(around.size())]], widest, slot);
        }
      }
      search_.space.check(batch, valid);
      for (std::size_t i = 0; i < batch_size && count > 0; ++i) {
        if (!valid[i]) continue;
        join(View(batch).subspan(i * size, size));
        --count;
      }
    }
  }

  /// Adds a valid node with edges to its neighbours.
  int join(View configuration) {
    const std::span<const int> near = nodes_.nearest(configuration, settings_.neighbours);
    const std::vector<int> neighbours(near.begin(), near.end());
    const int node = nodes_.add(configuration);
    search_.charge(neighbours.size());
    for (const int neighbour : neighbours) {
      if (settings_.lazy) {
        roadmap_.join(node, neighbour);
      } else if (search_.passable(nodes_[node], nodes_[neighbour])) {
        roadmap_.join(node, neighbour).status = Status::passable;
      }
    }
    return node;
  }

  /// The node of a query's end, which an earlier query may have left.
  int enter(View end) {
    const std::span<const int> near = nodes_.nearest(end);
    return !near.empty() && std::ranges::equal(nodes_[near[0]], end) ? near[0] : join(end);
  }

  bool is_passable(int index) {
    Roadmap::Edge& edge = roadmap_.edges[index];
    if (edge.status == Status::unchecked) {
      const bool passable = search_.passable(nodes_[edge.a], nodes_[edge.b]);
      edge.status = passable ? Status::passable : Status::blocked;
    }
    return edge.status != Status::blocked;
  }

  /// Checks what is not yet known of a route, and blocks the edges that fail.
  bool holds(const Roadmap::Route& route) {
    bool whole = true;
    for (const int index : route.edges) {
      if (is_passable(index)) continue;
      whole = false;
      // The same obstacle tends to block the edges beside it, and each would cost another A*.
      for (const int end : {roadmap_.edges[index].a, roadmap_.edges[index].b}) {
        for (const int beside : roadmap_.edges_at(end)) is_passable(beside);
      }
    }
    return whole && std::ranges::all_of(route.edges, [&](int index) {
             Roadmap::Edge& edge = roadmap_.edges[index];
             if (edge.status == Status::confirmed) return true;
             const bool confirmed = search_.confirm(nodes_[edge.a], nodes_[edge.b]);
             edge.status = confirmed ? Status::confirmed : Status::blocked;
             if (!confirmed) search_.note_jump();
             return confirmed;
           });
  }

  [[nodiscard]] Path follow(int node, const Roadmap::Route& route) const {
    Path path{{nodes_[node].begin(), nodes_[node].end()}};
    for (const int edge : route.edges) {
      node = roadmap_.edges[edge].other(node);
      path.emplace_back(nodes_[node].begin(), nodes_[node].end());
    }
    return path;
  }

  Search& search_;
  Roadmap& roadmap_;
  Nodes& nodes_;
  PrmSettings settings_;
};

}  // namespace

Path query_roadmap(Search& search, const Query& query, Roadmap& roadmap, int neighbours) {
  return Prm(search, roadmap, {.neighbours = neighbours, .lazy = true}).look_up(query);
}

Path prm(Search& search, const Query& query, Roadmap& roadmap, const PrmSettings& settings) {
  Path path = Prm(search, roadmap, settings).solve(query);
  for (const Roadmap::Edge& edge : roadmap.edges) {
    if (search.show_edge && edge.status != Status::blocked && edge.status != Status::unchecked) {
      search.show_edge(roadmap.nodes[edge.a], roadmap.nodes[edge.b], false);
    }
  }
  return path;
}

}  // namespace wriggle::sampling
