// Hybrid A* (Dolgov and others, 2010): arcs that a vehicle can steer, one kept for each cell and
// heading.
#include "planners/channel/turning.h"

#include <algorithm>
#include <queue>
#include <unordered_set>

#include "planners/channel/corridor.h"

namespace wriggle::channel {
namespace {

constexpr int headings = 36;
constexpr std::size_t most_nodes = 2'000'000;

struct Node {
  Vec3 place;
  double heading;
  double cost;
  int before;
};

}  // namespace

std::vector<Vec3> turning_way(const GroundMap& map, const Vec3& start, const Steering& steering,
                              int goal, std::span<const double> to_go) {
  const double stride = std::max(1.5 * map.spacing(), 2 * pi / headings * 2 * steering.radius);
  const Vec3 end = map.place_of(goal);
  std::vector<Node> nodes{{start, steering.heading, 0, -1}};
  std::unordered_set<long> closed;
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  for (open.emplace(0, 0); !open.empty() && nodes.size() < most_nodes;) {
    const int index = open.top().second;
    const Node node = nodes[index];
    open.pop();
    // The last stretch is straight, so the goal must lie ahead.
    const Vec3 rest = end - node.place;
    if (flat_distance(node.place, end) <= stride &&
        (index == 0 || std::cos(std::atan2(rest.y, rest.x) - node.heading) > 0.9)) {
      std::vector<Vec3> way{end};
      for (int i = index; i >= 0; i = nodes[i].before) way.push_back(nodes[i].place);
      std::ranges::reverse(way);
      return way;
    }
    const long turn = std::lround(node.heading / (2 * pi) * headings) % headings;
    if (!closed.insert(long{map.cell_at(node.place)} * headings + (turn + headings) % headings)
             .second)
      continue;
    for (const double steer : {0.0, -0.5, 0.5, -1.0, 1.0}) {
      const double bend = steer * stride / steering.radius;
      Vec3 place = node.place + stride * Vec3{std::cos(node.heading + bend / 2),
                                              std::sin(node.heading + bend / 2), 0};
      const int cell = map.cell_at(place);
      place.z = map[cell].height;
      const double cost =
          node.cost + map.cost_of_line(node.place, place) + 0.2 * stride * steer * steer;
      if (!(cost + to_go[cell] < unlimited)) continue;
      open.emplace(cost + 1.2 * to_go[cell], static_cast<int>(nodes.size()));
      nodes.push_back({place, node.heading + bend, cost, index});
    }
  }
  return {};
}

}  // namespace wriggle::channel
