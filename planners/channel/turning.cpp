// Hybrid A* (Dolgov and others, 2010): arcs that a vehicle can steer, one kept for each cell and
// heading.
#include "planners/channel/turning.h"

#include <algorithm>
#include <unordered_set>

#include "planners/channel/corridor.h"

namespace wriggle::channel {
namespace {

constexpr int headings = 36;
constexpr std::size_t most_nodes = 2'000'000;

struct Node {
  Vec3 place;
  double heading;
};

}  // namespace

std::vector<Vec3> turning_way(const GroundMap& map, const Vec3& start, const Steering& steering,
                              int goal, const BestFirst& to_go) {
  const double stride = std::max(1.5 * map.spacing(), 2 * pi / headings * 2 * steering.radius);
  const Vec3 end = map.place_of(goal);
  std::vector<Node> nodes{{start, steering.heading}};
  std::unordered_set<long> closed;
  BestFirst search;
  search.offer(0, 0);
  for (std::optional<int> next; nodes.size() < most_nodes && (next = search.next());) {
    const int index = *next;
    const Node node = nodes[index];
    // The last stretch is straight, so the goal must lie ahead.
    const Vec3 rest = end - node.place;
    if (flat_distance(node.place, end) <= stride &&
        (index == 0 || std::cos(std::atan2(rest.y, rest.x) - node.heading) > 0.9)) {
      std::vector<Vec3> way;
      for (const int i : search.path_to(index)) way.push_back(nodes[i].place);
      way.push_back(end);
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
          search.cost(index) + map.cost_of_line(node.place, place) + 0.2 * stride * steer * steer;
      if (!(cost + to_go.cost(cell) < unlimited)) continue;
      search.offer(static_cast<int>(nodes.size()), cost, index, 1.2 * to_go.cost(cell));
      nodes.push_back({place, node.heading + bend});
    }
  }
  return {};
}

}  // namespace wriggle::channel
