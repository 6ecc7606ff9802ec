// Joins the two halves that Jimenez, Luciani and Laugier (1991) left apart: geometry proposes a
// corridor, physics drives it, and what physics learns goes back into the map.
#include <fmt/core.h>

#include <algorithm>

#include "planners/channel/trial.h"

namespace wriggle::channel {
namespace {

constexpr Colour corridor_colour{0.15F, 0.45F, 0.85F};
constexpr Colour driven_colour{0.1F, 0.1F, 0.12F};
constexpr Colour failed_colour{0.85F, 0.15F, 0.2F};

/// Whether a survey lacked the height at a place on a terrain.
bool is_guessed(const RayHit& hit) {
  for (const Part& part : hit.body->info().parts) {
    if (!part.shape.field || part.shape.field->guessed.empty()) continue;
    const HeightField& field = *part.shape.field;
    const Vec3 own = inverse(hit.body->pose() * part.body_from_part) * hit.point + field.size() / 2;
    const auto nearest = [](double at, int count) {
      return std::clamp(static_cast<int>(std::lround(at)), 0, count - 1);
    };
    return field.guessed[field.index(nearest(own.x / field.cell_x, field.columns),
                                     nearest(own.y / field.cell_y, field.rows))];
  }
  return false;
}

/// Half the width of a model and its height, across the direction of its first body.
std::pair<double, double> measure(const SceneView& scene, const std::string& model) {
  const Pose lead_from_world = inverse(scene.find(model)->pose());
  double half_width = 0;
  Range heights{unlimited, -unlimited};
  for (const Body* body : scene.bodies()) {
    if (body->info().model != model) continue;
    for (const Part& part : body->info().parts) {
      const Shape& shape = part.shape;
      const Pose pose = lead_from_world * body->pose() * part.body_from_part;
      const auto reach = [&](const Vec3& direction) {
        const Vec3 own = inverse(pose.orientation) * direction;
        if (shape.kind == Shape::Kind::box) {
          return (std::abs(own.x) * shape.size.x + std::abs(own.y) * shape.size.y +
                  std::abs(own.z) * shape.size.z) /
                 2;
        }
        const bool flat_ends = shape.kind == Shape::Kind::cylinder;
        const double length = shape.kind == Shape::Kind::sphere ? 0 : shape.length;
        return std::abs(own.z) * length / 2 +
               shape.radius * (flat_ends ? std::hypot(own.x, own.y) : 1);
      };
      half_width = std::max(half_width, std::abs(pose.position.y) + reach({0, 1, 0}));
      heights = {std::min(heights.min, pose.position.z - reach({0, 0, 1})),
                 std::max(heights.max, pose.position.z + reach({0, 0, 1}))};
    }
  }
  return {half_width, heights.max - heights.min};
}

void draw_path(const std::vector<Vec3>& places, Colour colour, Drawing& drawing) {
  const std::size_t stride = 1 + places.size() / 1000;
  for (std::size_t i = stride; i < places.size(); i += stride) {
    drawing.lines.push_back({places[i - stride], places[i], colour});
  }
}

/// The two edges of the open ground along the subgoals.
void draw_corridor(const GroundMap& map, const Corridor& corridor, Drawing& drawing) {
  const double stride = 2 * map.spacing();
  for (const double side : {-1, 1}) {
    std::vector<Vec3> edge;
    for (int i = 0; i * stride <= corridor.length; ++i) {
      const Vec3 middle = corridor.place_at(i * stride);
      const Vec3 ahead = corridor.place_at(i * stride + corridor.width) -
                         corridor.place_at(std::max(0.0, i * stride - corridor.width));
      const Vec3 outward = side * Vec3{-ahead.y, ahead.x, 0} / (flat_distance(ahead, {}) + 1e-12);
      Vec3 place = middle;
      while (flat_distance(place, middle) < corridor.width && norm(outward) > 0.5 &&
             map[map.cell_at(place + map.spacing() / 2 * outward)].open) {
        place += map.spacing() / 2 * outward;
      }
      place.z = map[map.cell_at(place)].height + map.tolerances().max_roughness / 2;
      if (std::isfinite(place.z)) edge.push_back(place);
    }
    draw_path(edge, corridor_colour, drawing);
  }
}

class ChannelPlanner final : public Planner {
 public:
  void declare(Parameters& p) override {
    p.add("max_slope", ground_.max_slope, "The steepest ground that geometry accepts.",
          {.unit = "rad", .limits = {1e-3, 1.5}});
    p.add("max_roughness", max_roughness_,
          "The most that the ground under the model may differ from a plane, from its lowest point "
          "to its highest. By default it is half the model's height.",
          {.unit = "m", .limits = {1e-6, 1e3}, .usual = {0, 0.5}});
    p.add("clearance", clearance_, "The room kept to either side of the model.",
          {.unit = "m", .limits = {0, 1e3}, .usual = {0, 1}});
    p.add("detour", detour_,
          "How far beyond the start and the goal it looks. By default it is their distance, or 20 "
          "widths of the model if that is more.",
          {.unit = "m", .limits = {0, 1e7}});
    p.add("cells", cells_, "The most that its map has.", {.limits = {100, 1e8}});
    p.add("speed", speed_, "At which a vehicle cruises.", {.unit = "m/s", .limits = {1e-3, 100}});
    p.add("max_tilt", limits_.max_tilt, "A drive that tilts further has failed.",
          {.unit = "rad", .limits = {1e-3, pi}});
    p.add("max_slip", limits_.max_slip, "So has one that slips more, over 3 s.",
          {.limits = {0, 1}});
    p.add("patience", limits_.patience, "So has one that does not get on for this long.",
          {.unit = "s", .limits = {0.1, 1e4}});
    p.add("attempts", attempts_, "How many corridors are driven. With 1, geometry decides alone.",
          {.limits = {1, 1000}});
  }

  Plan plan(const Task& task) override {
    const Goal& goal = task.goal();
    if (!goal.point || goal.orientation)
      throw InvalidParameter("goal", "`channel` needs just a 'point'");
    const std::unique_ptr<ForwardModel> start = task.simulate();
    const bool steers_itself = task.model_takes("waypoints");
    if (!steers_itself && !(start->sensor("tip_x") && start->sensor("heading"))) {
      throw InvalidParameter("model", "`channel` needs a vehicle, or a model with 'waypoints'");
    }
    const Vec3 from = locator(*start)();
    GroundMap map = survey(start->scene(), task.model(), from, *goal.point);
    const double radius = map.tolerances().radius;

    Plan plan;
    Drawing failures;
    std::string history;
    for (int attempt = 1; attempt <= attempts_; ++attempt) {
      task.report((attempt - 1.0) / attempts_, fmt::format("corridor {}", attempt));
      map.clear(from, radius / 2);
      const Corridor corridor = find_corridor(map, from, *goal.point, goal.tolerance / 2);
      if (corridor.subgoals.empty()) {
        plan.failure =
            history.empty()
                ? "no corridor leads to the goal within the limits of slope and roughness"
                : "no corridor is left; on the last, " + history;
        break;
      }
      plan = steers_itself ? by_waypoints(corridor)
                           : by_targets(corridor, radius, start->sensor("time")(), goal.tolerance);
      const Trial trial = drive(*task.simulate(&plan), corridor, limits_, goal.hold);
      describe(map, corridor, trial, attempt, plan);
      if (trial.trouble.empty()) break;

      const Vec3& end = trial.places.back();
      history = fmt::format("the model {} at ({:.1f}, {:.1f})", trial.trouble, end.x, end.y);
      plan.failure = history + "; raise plan.planner.attempts to try other corridors";
      draw_path(trial.places, failed_colour, failures);
      failures.balls.push_back({end, radius / 4, failed_colour});
      map.mark(corridor.place_at(trial.along + radius / 2), radius);
    }
    plan.drawing.add(failures);
    return plan;
  }

 private:
  [[nodiscard]] GroundMap survey(const SceneView& scene, const std::string& model, const Vec3& from,
                                 const Vec3& to) const {
    const auto [half_width, height] = measure(scene, model);
    Tolerances tolerances = ground_;
    tolerances.radius = std::max(1e-3, half_width + clearance_);
    tolerances.max_roughness = given_or(max_roughness_, height / 2);
    const double margin = given_or(detour_, std::max(flat_distance(from, to), 40 * half_width)) +
                          2 * tolerances.radius;
    const auto around = [&](int axis) {
      return Range{std::min(from[axis], to[axis]) - margin,
                   std::max(from[axis], to[axis]) + margin};
    };
    // A scene without any ground, as for a planar snake, is level wherever nothing stands.
    const bool bare = !scene.ground(from.x, from.y);
    const auto heights = [&, floor = from.z - height / 2](double x, double y) {
      const std::optional<RayHit> hit = scene.ground(x, y);
      if (!hit) return bare ? std::optional(floor) : std::nullopt;
      return is_guessed(*hit) ? std::nullopt : std::optional(hit->point.z);
    };
    return {heights, around(0), around(1), tolerances, 1.0 * cells_};
  }

  static Parameters::Rows rows_of(const Corridor& corridor) {
    Parameters::Rows rows;
    for (const Vec3& subgoal : std::span(corridor.subgoals).subspan(1)) {
      rows.push_back({std::round(1e3 * subgoal.x) / 1e3, std::round(1e3 * subgoal.y) / 1e3});
    }
    return rows;
  }

  static Plan by_waypoints(const Corridor& corridor) {
    return {.controller = "", .settings = {{"waypoints", rows_of(corridor)}}};
  }

  [[nodiscard]] Plan by_targets(const Corridor& corridor, double radius, double time,
                                double tolerance) const {
    constexpr double force = 60;  // N
    Parameters::Rows targets = rows_of(corridor);
    if (time > 0) targets[0].push_back(time);
    Parameters::Rows walls;
    for (const Vec3& ball : corridor.walls) {
      walls.push_back({ball.x, ball.y, corridor.wall_radius});
      for (double& number : walls.back()) number = std::round(1e3 * number) / 1e3;
    }
    return {.controller = "physical_target",
            .settings = {{"targets", targets},
                         {"obstacles", walls},
                         {"reach", 0.7 * radius},
                         {"safety", 0.4 * radius},
                         {"repulsion", 0.8},
                         {"max_force", force},
                         {"stiffness", force / std::min(0.5, 2 * tolerance)},
                         {"damping", force / speed_}}};
  }

  static void describe(const GroundMap& map, const Corridor& corridor, const Trial& trial,
                       int attempt, Plan& plan) {
    plan.duration = trial.duration;
    plan.figures = {{"attempts", attempt}, {"length", corridor.length}};
    draw_corridor(map, corridor, plan.drawing);
    draw_path(trial.places, driven_colour, plan.drawing);
    plan.plots = {{"drive",
                   "time, s",
                   "slip, and tilt in rad",
                   {{"slip", trial.times, trial.slips}, {"tilt", trial.times, trial.tilts}}}};
  }

  Tolerances ground_;
  double max_roughness_ = automatic;
  double clearance_ = 0.2;
  double detour_ = automatic;
  int cells_ = 1'000'000;
  double speed_ = 0.5;
  Limits limits_;
  int attempts_ = 12;
};

}  // namespace
}  // namespace wriggle::channel

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::channel::ChannelPlanner>(
      "channel",
      "Plans a corridor over terrain from slope, roughness and clearance, and drives it. "
      "Where the vehicle slips, sticks or would tip, it marks the place and plans again.");
}
