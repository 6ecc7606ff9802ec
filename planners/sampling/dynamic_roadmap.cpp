#include "planners/sampling/dynamic_roadmap.h"

#include <algorithm>
#include <numbers>

#include "planners/sampling/rrt.h"

namespace wriggle::sampling {
namespace {

using Ball = Coverable::Ball;
using Status = Roadmap::Edge::Status;

/// Cells are grouped in cubes of four a side, most of which one test shows to be empty.
constexpr int block_bits = 2;

}  // namespace

// Cells that count as balls a little inside their corners block fewer edges that are really free.
// The edges of an answer are checked in any case.
Ball DynamicRoadmap::ball_of(const Vec3& centre) const { return {centre, 0.4 * settings_.cell}; }

std::vector<Ball> DynamicRoadmap::cover(View configuration) const {
  std::vector<Ball> balls;
  if (coverable_ != nullptr) coverable_->cover(configuration, balls);
  return balls;
}

void DynamicRoadmap::use(const ConfigurationSpace& space) {
  space_ = &space;
  coverable_ = dynamic_cast<const Coverable*>(space_);
}

std::vector<int> DynamicRoadmap::cells_of(View configuration) {
  std::vector<int> found;
  for (const auto& [centre, radius] : cover(configuration)) {
    const auto first = [&](int axis) {
      return std::lround((centre[axis] - radius) / settings_.cell);
    };
    const long side = 1 + std::lround(std::ceil(2 * radius / settings_.cell));
    const std::array corner{first(0), first(1), first(2)};
    for (long i = 0; i < side * side * side; ++i) {
      const std::array index{corner[0] + i % side, corner[1] + i / side % side,
                             corner[2] + i / (side * side)};
      Vec3 middle;
      std::uint64_t key = 0;
      for (int axis = 0; axis < 3; ++axis) {
        middle[axis] = settings_.cell * static_cast<double>(index[axis]);
        key = key << 21U | (static_cast<std::uint64_t>(index[axis]) & 0x1fffffU);
      }
      if (norm(middle - centre) > std::max(radius, 0.6 * settings_.cell)) continue;
      const auto [entry, is_new] = cell_numbers_.try_emplace(key, cells_.size());
      if (is_new) {
        cells_.push_back({middle, coverable_->occupied(ball_of(middle))});
        blocks_[{index[0] >> block_bits, index[1] >> block_bits, index[2] >> block_bits}].push_back(
            entry->second);
      }
      found.push_back(entry->second);
    }
  }
  return found;
}

// A cell that is occupied while an edge is free is not what blocks that edge.
void DynamicRoadmap::map_new_edges() {
  Roadmap& map = *roadmap_;
  std::vector<std::vector<int>> of_node(map.nodes.size());
  Configuration middle(names_.size());
  for (std::size_t index = blockers_.size(); index < map.edges.size(); ++index) {
    const Roadmap::Edge& edge = map.edges[index];
    blockers_.push_back(0);
    space_->interpolate(map.nodes[edge.a], map.nodes[edge.b], 0.5, middle);
    std::vector<int> swept = cells_of(middle);
    for (const int end : {edge.a, edge.b}) {
      if (of_node[end].empty()) of_node[end] = cells_of(map.nodes[end]);
      swept.insert(swept.end(), of_node[end].begin(), of_node[end].end());
    }
    for (const int number : swept) {
      Cell& cell = cells_[number];
      if (cell.occupied || (!cell.edges.empty() && cell.edges.back() == static_cast<int>(index)))
        continue;
      cell.edges.push_back(static_cast<int>(index));
    }
  }
}

std::vector<Ball> DynamicRoadmap::changed_places() {
  std::vector<Ball> now = coverable_ != nullptr ? coverable_->obstacles() : std::vector<Ball>();
  const std::vector<Ball> before = std::exchange(obstacles_, now);
  if (now.empty() || now.size() != before.size()) return {{{}, unlimited}};
  std::vector<Ball> changed;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (now[i] != before[i]) changed.insert(changed.end(), {before[i], now[i]});
  }
  return changed;
}

void DynamicRoadmap::update_cells() {
  const std::vector<Ball> changed = changed_places();
  constexpr double side = 1 << block_bits;
  for (const auto& [index, members] : blocks_) {
    Ball around = ball_of({});
    around.radius += std::numbers::sqrt3 * (side - 1) / 2 * settings_.cell;
    for (int axis = 0; axis < 3; ++axis)
      around.centre[axis] =
          settings_.cell * (side * static_cast<double>(index[axis]) + (side - 1) / 2);
    const auto meets = [&](const Ball& ball) {
      return norm(ball.centre - around.centre) <= ball.radius + around.radius;
    };
    if (std::ranges::none_of(changed, meets)) continue;
    const bool empty = !coverable_->occupied(around);
    for (const int number : members) {
      Cell& cell = cells_[number];
      if ((!empty && coverable_->occupied(ball_of(cell.centre))) == cell.occupied) continue;
      cell.occupied = !cell.occupied;
      for (const int edge : cell.edges) blockers_[edge] += cell.occupied ? 1 : -1;
    }
  }
  for (std::size_t i = 0; Roadmap::Edge & edge : roadmap_->edges) {
    edge.status = i < blockers_.size() && blockers_[i] > 0 ? Status::blocked : Status::unchecked;
    ++i;
  }
  blocked = std::ranges::count(roadmap_->edges, Status::blocked, &Roadmap::Edge::status);
}

void DynamicRoadmap::prepare(Search& search, const Query& query, std::string_view stored,
                             std::string_view file) {
  use(search.space);
  const auto alike = [&](const Ball& a, const Ball& b) {
    return norm(a.centre - b.centre) < settings_.cell / 2;
  };
  if (roadmap_ && std::ranges::equal(names_, space_->coordinates(), {}, {}, &Coordinate::name) &&
      std::ranges::equal(first_cover_, cover(roadmap_->nodes[0]), alike)) {
    roadmap_->nodes.move_to(*space_);
    return;
  }
  const bool first = !roadmap_;
  *this = DynamicRoadmap(settings_);
  use(search.space);
  for (const Coordinate& coordinate : space_->coordinates()) names_.push_back(coordinate.name);
  roadmap_.emplace(*space_);
  if (first && !stored.empty()) roadmap_->load(stored, file);
  std::ignore = prm(search, {query.start, {query.start}}, *roadmap_, settings_.roadmap);
  first_cover_ = cover(roadmap_->nodes[0]);
  map_new_edges();
}

Path DynamicRoadmap::plan(Search& search, const Query& query, double range) {
  update_cells();
  Path path = direct_path(search, query);
  if (path.empty()) path = query_roadmap(search, query, *roadmap_, settings_.roadmap.neighbours);
  fell_back = path.empty();
  return fell_back ? rrt_connect(search, query, range) : path;
}

void DynamicRoadmap::learn(const Path& path) {
  if (!fell_back) return;
  // The edges that joined queries' ends to the roadmap are seldom used again, and get no cells.
  blockers_.resize(roadmap_->edges.size());
  int last = -1;
  for (const Configuration& waypoint : path) {
    const int nearest = roadmap_->nodes.nearest(waypoint)[0];
    const bool known = std::ranges::equal(roadmap_->nodes[nearest], waypoint);
    const int node = known ? nearest : roadmap_->nodes.add(waypoint);
    if (last >= 0 && last != node) roadmap_->join(last, node);
    last = node;
  }
  map_new_edges();
}

}  // namespace wriggle::sampling
