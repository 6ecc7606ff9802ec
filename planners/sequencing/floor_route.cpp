#include "planners/sequencing/floor_route.h"

#include "planners/best_first.h"

namespace wriggle::sequencing {
namespace {

// m, for a figure of 1.75 m.
constexpr double ample_room = 0.3;
constexpr double floor_cell = 0.1;
constexpr double widest_detour = 6;

collision::Checker capsule_among(const PlanningScene& scene, double floor) {
  using Joint = kinematics::Frame::Joint;
  const double scale = scene.figure->scale;
  const kinematics::JointTree tree{
      {{.joint = Joint::slider, .axis = {1, 0, 0}, .variable = 0},
       {.parent = 0, .joint = Joint::slider, .axis = {0, 1, 0}, .variable = 1}},
      {{"x"}, {"y"}}};
  const Part capsule{{.kind = Shape::Kind::capsule, .radius = 0.16 * scale, .length = 1.3 * scale},
                     {{0, 0, floor + 0.92 * scale}}};
  std::vector<collision::Object> objects{{"person", 1, {}, collision::prepare({&capsule, 1})}};
  for (std::size_t i = 0; i < scene.things.size(); ++i) {
    if (std::ranges::none_of(scene.held,
                             [&](const auto& held) { return held && held->thing == i; }))
      objects.push_back(scene.things[i].object);
  }
  return {tree, std::move(objects)};
}

}  // namespace

FloorRouter::FloorRouter(const PlanningScene& scene, const GroundContact& footing)
    : footing_(footing),
      scale_(scene.figure->scale),
      floor_(middle_of(feet_of(*scene.figure, scene.posture)).place.z),
      checker_(capsule_among(scene, floor_)) {}

double FloorRouter::room_at(const Vec3& place) {
  double room = ample_room * scale_;
  for (const collision::Proximity& near : checker_.near(std::array{place.x, place.y}, room)) {
    if (near.distance == 0 || near.away.z < 0.9) room = std::min(room, near.distance);
  }
  if (room == 0) return 0;
  const std::optional<Foot> foot =
      footing_.settle(Foot{{place.x - 0.06 * scale_, place.y, floor_}});
  return foot && std::abs(foot->place.z - floor_) < 2e-3 ? room : 0;
}

std::vector<Vec3> FloorRouter::over_cells(const Vec3& from, const Vec3& to) {
  const double cell = std::max(floor_cell * scale_, norm(to - from) / 500);
  const int half = static_cast<int>((norm(to - from) + widest_detour * scale_) / cell);
  const int side = 2 * half + 1;
  const auto place_of = [&](int node) {
    const int row = node / side;
    return from + cell * Vec3{1.0 * (node % side - half), 1.0 * (row - half), 0};
  };
  std::vector<double> rooms(static_cast<std::size_t>(side) * side, automatic);
  BestFirst search;
  search.offer(half * side + half, 0);
  while (const std::optional<int> node = search.next()) {
    if (norm(place_of(*node) - to) < cell) {
      std::vector<Vec3> way;
      for (const int i : search.path_to(*node)) way.push_back(place_of(i));
      way.push_back(to);
      return way;
    }
    if (*node < side || *node >= side * (side - 1) || (*node + 1) % side < 2) continue;
    for (const int step : {1, -1, side, -side, side + 1, side - 1, 1 - side, -1 - side}) {
      const int next = *node + step;
      if (std::isnan(rooms[next])) rooms[next] = room_at(place_of(next));
      if (rooms[next] == 0 && norm(place_of(next) - to) > 1.5 * cell) continue;
      const double squeeze = 1 - rooms[next] / (ample_room * scale_);
      search.offer(
          next,
          search.cost(*node) + norm(place_of(next) - place_of(*node)) * (1 + 6 * squeeze * squeeze),
          *node, norm(to - place_of(next)));
    }
  }
  return {};
}

// The way is pulled taut like a string, as far as that leaves it its room.
std::vector<Vec3> FloorRouter::route(const Vec3& from, const Vec3& to) {
  std::vector<Vec3> way = over_cells(from, to);
  std::vector<double> needed;
  needed.reserve(way.size());
  for (const Vec3& place : way) needed.push_back(0.8 * room_at(place));
  for (int pass = 0; pass < 60; ++pass) {
    for (std::size_t i = 1; i + 1 < way.size(); ++i) {
      const Vec3 between = 0.5 * (way[i - 1] + way[i + 1]);
      if (norm(between - way[i]) > 1e-5 && room_at(between) > needed[i]) way[i] = between;
    }
  }
  return way;
}

}  // namespace wriggle::sequencing
