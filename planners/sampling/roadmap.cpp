#include "planners/sampling/roadmap.h"

#include <fmt/format.h>

#include <algorithm>

#include "planners/best_first.h"
#include "planners/stored_text.h"

namespace wriggle::sampling {
namespace {

constexpr StoredText roadmap_format{"roadmap", 1};

}  // namespace

void Roadmap::block_node(int node) {
  nodes.hide(node);
  for (const int edge : edges_at(node)) edges[edge].status = Edge::Status::blocked;
}

std::vector<int> Roadmap::reachable(std::span<const int> sources) const {
  std::vector<int> found(sources.begin(), sources.end());
  std::vector<bool> seen(nodes.size());
  for (const int source : sources) seen[source] = true;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const int other : neighbours(found[i])) {
      if (seen[other]) continue;
      seen[other] = true;
      found.push_back(other);
    }
  }
  return found;
}

Roadmap::Route Roadmap::shortest_route(int start, std::span<const int> goals) const {
  // The search runs from the goals, which are the more often hemmed in: then it ends early.
  BestFirst search;
  const auto reach = [&](int node, double cost, int edge) {
    if (search.improves(node, cost)) search.offer(node, cost, edge, nodes.apart(node, start));
  };
  for (const int goal : goals) reach(goal, 0, -1);

  Route route;
  for (std::optional<int> node; !route.found && (node = search.next());) {
    ++route.expanded;
    route.found = *node == start;
    for (const int edge : edges_at(*node)) {
      if (edges[edge].status == Edge::Status::blocked) continue;
      reach(edges[edge].other(*node), search.cost(*node) + edges[edge].length, edge);
    }
  }
  for (int node = start; search.via(node) >= 0; node = edges[search.via(node)].other(node)) {
    route.edges.push_back(search.via(node));
  }
  return route;
}

std::string Roadmap::save() const {
  std::string text = roadmap_format.heading(nodes.space().coordinates());
  text += fmt::format("nodes {}\n", nodes.size());
  for (int node = 0; node < nodes.size(); ++node) text += stored_line(nodes[node]);
  const auto is_open = [](const Edge& edge) { return edge.status != Edge::Status::blocked; };
  text += fmt::format("edges {}\n", std::ranges::count_if(edges, is_open));
  for (const Edge& edge : edges) {
    if (is_open(edge)) text += fmt::format("{} {}\n", edge.a, edge.b);
  }
  return text;
}

void Roadmap::load(std::string_view text, std::string_view file) {
  const std::span coordinates = nodes.space().coordinates();
  StoredLines lines(text, file, roadmap_format, coordinates);
  for (int left = lines.count("nodes"); left > 0; --left) {
    nodes.add(lines.numbers("", coordinates.size()));
  }
  for (int left = lines.count("edges"); left > 0; --left) {
    const std::vector<double> ends = lines.numbers("", 2);
    join(lines.node(ends[0], nodes.size()), lines.node(ends[1], nodes.size()));
  }
}

}  // namespace wriggle::sampling
