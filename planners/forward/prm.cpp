#include "planners/forward/prm.h"

#include <algorithm>
#include <set>

#include "planners/best_first.h"
#include "planners/forward/descent.h"
#include "planners/forward/route_to_plan.h"

namespace wriggle::forward {
namespace {

/// Moves toward each random point, and the points between two returns to the start.
constexpr int moves_per_point = 5;
constexpr int points_per_outing = 3;

/// The last stretch, from a node to the goal, has no edge to vouch for it. It costs this many times
/// what an edge would.
constexpr double last_stretch_weight = 30;

class Query {
 public:
  Query(Search& search, const Roadmap& roadmap, const PrmSettings& settings)
      : search_(search),
        map_(roadmap),
        settings_(settings),
        start_(static_cast<int>(roadmap.nodes.size())),
        entries_(roadmap.neighbours_of(search, search.start(), settings.neighbours)),
        reached_(start_ + 1) {
    reached_[start_] = {&search.start(), 0, {search.start().tip}};
  }

  std::optional<Plan> run() {
    while (!search_.exhausted()) {
      const std::vector<int> way = cheapest_way();
      if (way.empty()) break;
      if (follow(way)) {
        const Reached& end = reached_[way.back()];
        if (std::optional<Plan> plan = finish(*end.moment, end.tips)) return plan;
        spent_ends_.insert(way.back());
      }
      if (!settings_.lazy) break;
    }
    return {};
  }

 private:
  /// A node that simulation has brought the body to.
  struct Reached {
    const Moment* moment = nullptr;
    double cost = 0;
    std::vector<Vec3> tips{};  ///< Of the nodes on the way.
  };

  [[nodiscard]] const Moment& node(int index) const {
    return index == start_ ? search_.start() : map_.nodes[index];
  }

  /// The paper's: the squares of how far the tip goes and of how much the commands change.
  [[nodiscard]] double cost(int from, int to) const {
    const double far = norm(node(to).tip - node(from).tip);
    const double change = search_.steps.distance(node(to).move.command, node(from).move.command);
    return far * far + settings_.command_weight * change * change;
  }

  // A* from every node reached so far, which is what backtracks. A sum of squares has no useful
  // lower bound in the distance left, so the estimate is zero.
  [[nodiscard]] std::vector<int> cheapest_way() const {
    BestFirst search;
    for (int i = 0; i <= start_; ++i) {
      if (reached_[i].moment != nullptr) search.offer(i, reached_[i].cost);
    }
    std::pair best{unlimited, -1};
    for (std::optional<int> next; (next = search.next()) && search.cost(*next) < best.first;) {
      const int from = *next;
      const double left = search_.miss(node(from));
      if (!spent_ends_.contains(from))
        best = std::min(best, {search.cost(from) + last_stretch_weight * left * left, from});
      for (const int to : from == start_ ? entries_ : map_.neighbours(from)) {
        if (reached_[to].moment == nullptr && !broken_.contains({from, to}))
          search.offer(to, search.cost(from) + cost(from, to), from);
      }
    }
    return search.path_to(best.second);
  }

  /// Simulates the way. A lazy query checks where each edge leads, and forgets one that fails.
  bool follow(const std::vector<int>& way) {
    for (std::size_t at = 0; at + 1 < way.size();) {
      Reached now = reached_[way[at]];
      Route rest;
      for (const int index : std::span(way).subspan(at + 1)) rest.push_back(&node(index));
      const std::optional<Leap> far =
          settings_.lazy
              ? leap(search_, *now.moment, rest)
              : Leap{search_.take(*now.moment, long_move(search_, rest[0]->move.command)), 0};
      if (!far || far->moment == nullptr) {
        broken_.emplace(way[at], way[at + 1]);
        return false;
      }
      now.moment = far->moment;
      for (std::size_t k = 0; k <= far->index; ++k, ++at) {
        now.cost += cost(way[at], way[at + 1]);
        now.tips.push_back(node(way[at + 1]).tip);
      }
      reached_[way[at]] = std::move(now);
    }
    return true;
  }

  /// From the last node it climbs to the goal, unless that is near enough to aim for at once.
  std::optional<Plan> finish(const Moment& end, std::vector<Vec3> tips) {
    tips.push_back(search_.goal);
    if (search_.miss(end) < 3 * search_.tolerance) {
      if (std::optional<Plan> plan = plan_from(search_, end, tips)) return plan;
    }
    const Moment* home = Descent(search_, {}, search_.goal).run(end);
    return home != nullptr ? plan_from(search_, *home, tips) : std::nullopt;
  }

  Search& search_;
  const Roadmap& map_;
  PrmSettings settings_;
  int start_;  ///< Stands for the start among the nodes' numbers.
  std::vector<int> entries_;
  std::vector<Reached> reached_;
  std::set<std::pair<int, int>> broken_;
  std::set<int> spent_ends_;
};

}  // namespace

void PrmSettings::declare(Parameters& p) {
  p.add("nodes", nodes, "The least that the roadmap has. Making them is not paid from `budget`.",
        {.limits = {0, 20000}, .usual = {50, 2000}});
  p.add("neighbours", neighbours, "How many each node is joined to.", {.limits = {1, 200}});
  p.add("command_weight", command_weight,
        "An edge costs the square of the tip's way, plus this times that of the commands' change.",
        {.unit = "m²", .limits = {0, 1e6}, .usual = {0, 0.1}});
  p.add("lazy", lazy,
        "Whether to simulate each edge that a way uses, and go back if it fails. The paper trusts "
        "its edges.");
}

// Moves are slow, so that each posture is about where its commands hold the body.
void sample(Search& search, Roadmap& roadmap, int nodes) {
  const Moment* now = nullptr;
  for (int point = 0; std::ssize(roadmap.nodes) < nodes && point < 10 * nodes; ++point) {
    if (point % points_per_outing == 0) now = &search.start();
    Filling filling(search, {.patience = 1}, search.somewhere(), moves_per_point);
    for (int move = 0; move < moves_per_point && std::ssize(roadmap.nodes) < nodes; ++move) {
      const Moment* next = &filling.advance(*now, 2);
      if (unlikeness(next->outline, now->outline) > search.tolerance / 2) {
        roadmap.nodes.push_back(
            {.move = {next->move.command}, .tip = next->tip, .outline = next->outline});
      }
      now = next;
    }
  }
}

std::optional<Plan> query(Search& search, const Roadmap& roadmap, const PrmSettings& settings) {
  return Query(search, roadmap, settings).run();
}

// All the edges would hide the scene, so each node shows its three shortest.
void draw(const Roadmap& roadmap, Drawing& drawing) {
  constexpr Colour colour{0.5F, 0.55F, 0.62F};
  for (int i = 0; i < std::ssize(roadmap.nodes); ++i) {
    const Vec3& tip = roadmap.nodes[i].tip;
    std::vector<int> near = roadmap.neighbours(i);
    std::ranges::sort(near, {}, [&](int other) { return norm(roadmap.nodes[other].tip - tip); });
    for (const int other : std::span(near).first(std::min<std::size_t>(near.size(), 3)))
      drawing.lines.push_back({tip, roadmap.nodes[other].tip, colour});
  }
}

}  // namespace wriggle::forward
