#include "planners/sampling/roadmap.h"

#include <fmt/format.h>

#include <algorithm>

#include "planners/best_first.h"
#include "planners/sampling/stored_text.h"

namespace wriggle::sampling {
namespace {

constexpr unsigned roadmap_version = 1;

}  // namespace

int Roadmap::add_node(View configuration) {
  edges_at_.emplace_back();
  return nodes.add(configuration);
}

Roadmap::Edge& Roadmap::add_edge(int a, int b) {
  for (const int end : {a, b}) edges_at_[end].push_back(static_cast<int>(edges.size()));
  return edges.emplace_back(Edge{a, b, space_->distance(nodes[a], nodes[b])});
}

void Roadmap::block_node(int node) {
  nodes.hide(node);
  for (const int edge : edges_at_[node]) edges[edge].status = Edge::Status::blocked;
}

std::vector<int> Roadmap::reachable(std::span<const int> sources) const {
  std::vector<int> found(sources.begin(), sources.end());
  std::vector<bool> seen(nodes.size());
  for (const int source : sources) seen[source] = true;
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const int edge : edges_at_[found[i]]) {
      const int other = edges[edge].other(found[i]);
      if (edges[edge].status == Edge::Status::blocked || seen[other]) continue;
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
    for (const int edge : edges_at_[*node]) {
      if (edges[edge].status == Edge::Status::blocked) continue;
      reach(edges[edge].other(*node), search.cost(*node) + edges[edge].length, edge);
    }
  }
  for (int node = start; search.via(node) >= 0; node = edges[search.via(node)].other(node)) {
    route.edges.push_back(search.via(node));
  }
  return route;
}

void Roadmap::move_to(const ConfigurationSpace& space) {
  space_ = &space;
  nodes.move_to(space);
}

std::string Roadmap::save() const {
  std::string text = stored_heading("roadmap", roadmap_version, *space_);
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
  StoredLines lines(text, file, "roadmap", roadmap_version, *space_);
  for (unsigned left = lines.count("nodes"); left > 0; --left) add_node(lines.configuration());
  for (unsigned left = lines.count("edges"); left > 0; --left) {
    const std::array<int, 2> ends = lines.two_nodes();
    for (const int end : ends) {
      if (end < 0 || end >= nodes.size()) lines.fail(fmt::format("there is no node {}", end));
    }
    add_edge(ends[0], ends[1]);
  }
}

}  // namespace wriggle::sampling
