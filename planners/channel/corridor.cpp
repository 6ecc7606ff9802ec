#include "planners/channel/corridor.h"

#include <algorithm>

#include "planners/best_first.h"

namespace wriggle::channel {
namespace {

/// A* backward from the goal, until it meets `start`; or over the whole map, for a `start` of −1.
BestFirst descend(const GroundMap& map, int goal, int start) {
  BestFirst search;
  if (map[goal].open) search.offer(goal, 0);
  for (std::optional<int> cell; (cell = search.next()) && *cell != start;) {
    for (const auto& [column, row] :
         {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
      const int before = map.beside(*cell, column, row);
      if (!map[before].open || !map[map.beside(*cell, column, 0)].open ||
          !map[map.beside(*cell, 0, row)].open)
        continue;
      const double stride = map.spacing() * (column * row == 0 ? 1 : std::numbers::sqrt2);
      const double cost = search.cost(*cell) + map.cost_of_step(before, *cell, stride);
      if (search.improves(before, cost))
        search.offer(before, cost, *cell,
                     start < 0 ? 0 : flat_distance(map.place_of(before), map.place_of(start)));
    }
  }
  return search;
}

std::vector<Vec3> cheapest_way(const GroundMap& map, int start, int goal) {
  const BestFirst descent = descend(map, goal, start);
  std::vector<Vec3> way;
  for (int cell = start; descent.cost(start) < unlimited && cell >= 0; cell = descent.via(cell))
    way.push_back(map.place_of(cell));
  return way;
}

/// From each subgoal, the next is the farthest cell within `longest` that is as cheap straight on.
std::vector<Vec3> straightened(const GroundMap& map, const std::vector<Vec3>& way, double longest) {
  std::vector<Vec3> subgoals{way[0]};
  for (std::size_t from = 0; from + 1 < way.size();) {
    std::size_t best = from + 1;
    double by_cells = 0;
    for (std::size_t to = from + 1; to < way.size(); ++to) {
      if (flat_distance(way[from], way[to]) > longest) break;
      by_cells += map.cost_of_line(way[to - 1], way[to]);
      const double straight = map.cost_of_line(way[from], way[to]);
      if (straight < unlimited && straight <= 1.03 * by_cells) best = to;
    }
    subgoals.push_back(way[from = best]);
  }
  return subgoals;
}

/// Subgoals lie on the middles of cells, and each needless turn is a skid. So runs of them are put
/// in line, where that costs no more.
void align(const GroundMap& map, std::span<Vec3> subgoals) {
  if (subgoals.size() < 3) return;
  std::vector<Vec3> lined(subgoals.begin(), subgoals.end());
  double saved = 0;
  for (std::size_t i = 1; i < lined.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(lined.size() - 1);
    lined[i] = subgoals.front() + share * (subgoals.back() - subgoals.front());
    if (i + 1 < lined.size()) lined[i].z = map[map.cell_at(lined[i])].height;
    saved +=
        map.cost_of_line(subgoals[i - 1], subgoals[i]) - map.cost_of_line(lined[i - 1], lined[i]);
  }
  if (saved >= 0) {
    std::ranges::copy(lined, subgoals.begin());
    return;
  }
  align(map, subgoals.first(subgoals.size() / 2 + 1));
  align(map, subgoals.subspan(subgoals.size() / 2));
}

/// Balls on the closed cells that border the corridor.
void add_walls(const GroundMap& map, const std::vector<Vec3>& way, Corridor& corridor) {
  std::vector<bool> covered(map.size());
  for (const Vec3& place : way) {
    for (const int cell : map.cells_near(place, corridor.width)) {
      const auto open = [&](int column, int row) {
        return map[map.beside(cell, column, row)].open;
      };
      if (covered[cell] || open(0, 0) ||
          !(open(1, 0) || open(-1, 0) || open(0, 1) || open(0, -1))) {
        continue;
      }
      corridor.walls.push_back(map.place_of(cell));
      for (const int other : map.cells_near(corridor.walls.back(), 1.5 * map.spacing())) {
        covered[other] = true;
      }
    }
  }
}

}  // namespace

Corridor find_corridor(const GroundMap& map, const Vec3& start, const Vec3& goal, double tolerance,
                       const Steering& steering) {
  int last = map.cell_at(goal);
  const bool exact = map[last].open;
  for (const int cell : map.cells_near(goal, exact ? 0 : tolerance)) {
    if (map.cost(cell) < map.cost(last)) last = cell;
  }
  const bool steers = steering.radius > 0;
  std::vector<Vec3> way = steers ? turning_way(map, start, steering, last, descend(map, last, -1))
                                 : cheapest_way(map, map.cell_at(start), last);
  if (way.empty()) return {};
  if (way.size() == 1) way.push_back(way[0]);
  way.front() = {start.x, start.y, way.front().z};
  if (exact) way.back() = {goal.x, goal.y, way.back().z};

  const double scale = std::max(map.tolerances().radius, map.spacing());
  Corridor corridor{.subgoals = steers ? way : straightened(map, way, 4 * scale),
                    .walls = {},
                    .wall_radius = map.spacing() / 2,
                    .width = 2 * scale};
  if (!steers) align(map, corridor.subgoals);
  for (std::size_t i = 1; i < corridor.subgoals.size(); ++i) {
    corridor.length += flat_distance(corridor.subgoals[i - 1], corridor.subgoals[i]);
  }
  add_walls(map, way, corridor);
  return corridor;
}

Corridor::Progress Corridor::progress(const Vec3& place, std::size_t& leg) const {
  Progress nearest{0, unlimited};
  double passed = 0;
  const std::size_t first = leg;
  for (std::size_t i = 0; i + 1 < subgoals.size() && i < first + 4; ++i) {
    const double span = flat_distance(subgoals[i], subgoals[i + 1]);
    Vec3 ahead = subgoals[i + 1] - subgoals[i];
    ahead = span > 0 ? Vec3{ahead.x, ahead.y, 0} / span : Vec3{};
    const double along = std::clamp(dot(place - subgoals[i], ahead), 0.0, span);
    const double aside = flat_distance(place, subgoals[i] + along * ahead);
    if (i >= first && aside < nearest.aside) {
      nearest = {passed + along, aside};
      leg = i;
    }
    passed += span;
  }
  return nearest;
}

Vec3 Corridor::place_at(double along) const {
  for (std::size_t i = 0; i + 1 < subgoals.size(); ++i) {
    const double span = flat_distance(subgoals[i], subgoals[i + 1]);
    if (along < span) return subgoals[i] + along / span * (subgoals[i + 1] - subgoals[i]);
    along -= span;
  }
  return subgoals.back();
}

}  // namespace wriggle::channel
