#include "planners/sampling/rrt.h"

#include <algorithm>

namespace wriggle::sampling {
namespace {

/// How many goals are in play. A later one means a longer motion, so each waits for its turn.
std::size_t goals_after(std::size_t tries, const Query& query) {
  constexpr std::size_t head_start = 1000;
  return std::min(query.goals.size(), 1 + tries / head_start);
}

}  // namespace

Path direct_path(Search& search, const Query& query) {
  const Configuration& goal = query.goals[0];
  const bool free = search.passable(query.start, goal) && search.confirm(query.start, goal);
  return free ? Path{query.start, goal} : Path{};
}

double usual_range(const Search& search) {
  return (search.has_dear_nodes() ? 0.14 : 0.08) * search.extent();
}

Path rrt(Search& search, const Query& query, double range, double goal_bias) {
  Path path = direct_path(search, query);
  Tree tree(search, query.start, range);
  Configuration sample(search.dimensions());
  for (std::size_t tries = 0; path.empty() && !search.spent(); ++tries) {
    // The node nearest to a goal is often on the wrong side of an obstacle. So the bias is toward
    // the goal's surroundings, and each new node there tries for the goal itself.
    const Configuration& goal = query.goals[search.random.below(goals_after(tries, query))];
    if (search.random.uniform() < goal_bias) {
      search.sample_near(goal, 2 * range, sample);
    } else {
      search.space.sample(search.random, sample);
    }
    const std::optional<int> added = tree.extend(sample);
    if (!added || search.space.distance(tree[*added], goal) > 3 * range) continue;
    const std::optional<int> reached = tree.connect(added, goal);
    if (reached && tree.confirm(*reached)) {
      path = tree.path_from(*reached);
      std::ranges::reverse(path);
    }
  }
  tree.show(false);
  return path;
}

Path join(TreePair& trees, std::size_t side, int node) {
  std::array<std::optional<int>, 2> ends;
  ends[side] = node;
  ends[1 - side] = trees[1 - side].connect(trees[side][node]);
  if (!ends[1 - side] || !trees[0].confirm(*ends[0]) || !trees[1].confirm(*ends[1])) return {};

  Path path = trees[0].path_from(*ends[0]);
  std::ranges::reverse(path);
  const Path rest = trees[1].path_from(*ends[1]);
  path.insert(path.end(), rest.begin() + 1, rest.end());
  return path;
}

Path grow_together(Search& search, const Query& query, TreePair& trees) {
  Path path;
  for (std::size_t tries = 0, goals = 1; path.empty() && !search.spent(); ++tries) {
    if (goals < goals_after(tries, query)) trees[1].add_root(query.goals[goals++]);

    // The smaller tree is the one that is hemmed in, so it gets the tries.
    const std::size_t small = trees[0].size() < trees[1].size() ? 0 : 1;
    if (const std::optional<int> added = trees[small].extend(search.sample()))
      path = join(trees, small, *added);
  }
  return path;
}

Path rrt_connect(Search& search, const Query& query, double range) {
  Path path = direct_path(search, query);
  if (!path.empty()) return path;
  TreePair trees{Tree(search, query.start, range), Tree(search, query.goals[0], range)};
  path = grow_together(search, query, trees);
  trees[0].show(false);
  trees[1].show(true);
  return path;
}

Path spacetime_rrt(Search& search, const Configuration& start, const Configuration& goal,
                   double speed) {
  if (!in_time(search.space, start, goal, speed)) return {};
  Path path = direct_path(search, {start, {goal}});
  const double range = search.space.distance(start, goal) / 8;
  TreePair trees{Tree(search, start, range, {{speed, false}}),
                 Tree(search, goal, range, {{speed, true}})};
  Configuration drawn(search.dimensions());
  Configuration sample(search.dimensions());
  for (std::size_t side = 0; path.empty() && !search.spent(); side = 1 - side) {
    // Samples stray from the straight way by a little more often than by a lot.
    search.space.sample(search.random, drawn);
    search.space.interpolate(start, goal, search.random.uniform(), sample);
    drawn.back() = sample.back();
    search.space.interpolate(sample, drawn, search.random.uniform(), sample);
    search.charge(1);

    Tree& own = trees[side];
    const int before = own.size();
    own.connect(own.nearest(sample), sample, 2);
    if (own.size() > before) path = join(trees, side, own.size() - 1);
  }
  trees[0].show(false);
  trees[1].show(true);
  return path;
}

}  // namespace wriggle::sampling
