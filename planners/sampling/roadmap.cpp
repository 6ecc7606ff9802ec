#include "planners/sampling/roadmap.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <queue>
#include <stdexcept>

namespace wriggle::sampling {
namespace {

constexpr int format_version = 1;

/// Takes a stored roadmap apart line by line.
class Lines {
 public:
  Lines(std::string_view text, std::string_view file) : rest_(text), file_(file) {}

  [[noreturn]] void fail(std::string_view cause) const {
    throw std::runtime_error(fmt::format("{}:{}:1: {}", file_, number_, cause));
  }

  std::string_view next() {
    ++number_;
    const std::size_t end = rest_.find('\n');
    if (end == std::string_view::npos) fail("the roadmap is cut off");
    const std::string_view line = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return line.substr(0, line.find_last_not_of(" \r") + 1);
  }

  /// A line of `prefix`, then just as many numbers as `values` has room for.
  template <class Number>
  void numbers(std::string_view prefix, std::span<Number> values, std::string_view expected) {
    const std::string_view line = next();
    bool good = line.starts_with(prefix);
    const char* at = line.data() + (good ? prefix.size() : 0);
    const char* end = line.data() + line.size();
    for (Number& value : values) {
      while (at != end && *at == ' ') ++at;
      const auto [stop, error] = std::from_chars(at, end, value);
      good = good && error == std::errc() && std::isfinite(value);
      at = stop;
    }
    if (!good || at != end) fail(fmt::format("expected {}", expected));
  }

  unsigned heading(std::string_view word) {
    unsigned count = 0;
    numbers<unsigned>(word, {&count, 1}, fmt::format("'{}' and a whole number", word));
    return count;
  }

 private:
  std::string_view rest_;
  std::string_view file_;
  int number_ = 0;
};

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
  struct Visit {
    double cost = unlimited;
    int edge = -1;
    bool done = false;
  };
  std::vector<Visit> visits(nodes.size());
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto reach = [&](int node, double cost, int edge) {
    if (cost >= visits[node].cost || visits[node].done) return;
    visits[node] = {cost, edge};
    open.emplace(cost + space_->distance(nodes[node], nodes[start]), node);
  };
  for (const int goal : goals) reach(goal, 0, -1);

  Route route;
  while (!open.empty() && !route.found) {
    const int node = open.top().second;
    open.pop();
    if (std::exchange(visits[node].done, true)) continue;
    ++route.expanded;
    route.found = node == start;
    for (const int edge : edges_at_[node]) {
      if (edges[edge].status == Edge::Status::blocked) continue;
      reach(edges[edge].other(node), visits[node].cost + edges[edge].length, edge);
    }
  }
  for (int node = start; visits[node].edge >= 0; node = edges[visits[node].edge].other(node)) {
    route.edges.push_back(visits[node].edge);
  }
  return route;
}

std::string Roadmap::save() const {
  std::string text = fmt::format("wriggle roadmap {}\ncoordinates {}\n", format_version,
                                 space_->coordinates().size());
  const auto out = std::back_inserter(text);
  for (const Coordinate& coordinate : space_->coordinates()) text += coordinate.name + '\n';
  fmt::format_to(out, "nodes {}\n", nodes.size());
  for (int node = 0; node < nodes.size(); ++node) {
    fmt::format_to(out, "{}\n", fmt::join(nodes[node], " "));
  }
  const auto is_open = [](const Edge& edge) { return edge.status != Edge::Status::blocked; };
  fmt::format_to(out, "edges {}\n", std::ranges::count_if(edges, is_open));
  for (const Edge& edge : edges) {
    if (is_open(edge)) fmt::format_to(out, "{} {}\n", edge.a, edge.b);
  }
  return text;
}

void Roadmap::load(std::string_view text, std::string_view file) {
  Lines lines(text, file);
  if (const unsigned version = lines.heading("wriggle roadmap"); version != format_version) {
    lines.fail(fmt::format("the roadmap has format {}, and this release reads format {}", version,
                           format_version));
  }
  const std::span<const Coordinate> coordinates = space_->coordinates();
  if (const unsigned count = lines.heading("coordinates"); count != coordinates.size()) {
    lines.fail(fmt::format("the roadmap has {} coordinates, but this plan has {}", count,
                           coordinates.size()));
  }
  for (const Coordinate& coordinate : coordinates) {
    if (const std::string_view name = lines.next(); name != coordinate.name) {
      lines.fail(
          fmt::format("the roadmap has '{}' where this plan has '{}'", name, coordinate.name));
    }
  }
  Configuration node(coordinates.size());
  const std::string expected = fmt::format("{} numbers", node.size());
  for (unsigned left = lines.heading("nodes"); left > 0; --left) {
    lines.numbers<double>("", node, expected);
    add_node(node);
  }
  for (unsigned left = lines.heading("edges"); left > 0; --left) {
    std::array<int, 2> ends{};
    lines.numbers<int>("", ends, "the numbers of two nodes");
    for (const int end : ends) {
      if (end < 0 || end >= nodes.size()) lines.fail(fmt::format("there is no node {}", end));
    }
    add_edge(ends[0], ends[1]);
  }
}

}  // namespace wriggle::sampling
