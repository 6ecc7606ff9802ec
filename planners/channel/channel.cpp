// Joins the two halves that Jimenez, Luciani and Laugier (1991) left apart: geometry proposes a
// corridor, physics drives it, and what physics learns goes back into the map.
#include <fmt/format.h>

#include <algorithm>

#include "planners/channel/trial.h"
#include "plugins/capabilities/wheeled.h"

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

/// Half the width of a model and its height, across the way that it faces.
std::pair<double, double> measure(const SceneView& scene, const std::string& model,
                                  const RunningGear* gear) {
  const Pose lead = scene.find(model)->pose();
  const Quat facing = gear != nullptr ? gear->orientation() : lead.orientation;
  const auto reach = [&](const Vec3& own) {
    double most = -unlimited;
    for (const Body* body : scene.bodies()) {
      if (body->info().model == model) most = std::max(most, reach_along(*body, facing * own));
    }
    return most - dot(lead.position, facing * own);
  };
  return {std::max(reach({0, 1, 0}), reach({0, -1, 0})), reach({0, 0, 1}) + reach({0, 0, -1})};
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
    p.add("rounds", rounds_,
          "If those all fail: how often 16 other ways and speeds are tried at once, in lanes.",
          {.limits = {0, 1000}});
    p.add("energy", ground_.energy,
          "The metres of level ground that a metre of climb costs. One over the rolling resistance "
          "makes a route of least energy.",
          {.limits = {0, 1e4}, .usual = {0, 30}});
  }

  Plan plan(const Task& task) override {
    const Goal& goal = task.goal();
    if (!goal.point || goal.orientation)
      throw InvalidParameter("goal", "`channel` needs just a 'point'");
    const std::unique_ptr<ForwardModel> start = task.simulate();
    const RunningGear* gear = dynamic_cast<const Driving&>(*start).gear();
    const bool steers_itself = task.model_takes("waypoints");
    if (!steers_itself &&
        !(start->sensor("heading") && (gear != nullptr || start->sensor("tip_x")))) {
      throw InvalidParameter("model",
                             "`channel` needs a model with 'waypoints', or a vehicle: one that is "
                             "not fixed, on round wheels with `drive: velocity`");
    }
    if (gear != nullptr && !gear->only_drives && goal.link != gear->chassis->info().name) {
      throw InvalidParameter("goal", "this vehicle has other servos too, so say `link: " +
                                         gear->chassis->info().name + "`");
    }
    const Vec3 from = locator(*start)();
    GroundMap map = survey(start->scene(), task.model(), gear, from, *goal.point);
    const double radius = map.tolerances().radius;
    map.clear(from, radius / 2);
    // A route leaves the steering some play, to correct by.
    const Steering steering = gear != nullptr
                                  ? Steering{start->sensor("heading")(), 1.3 * gear->turning_radius}
                                  : Steering{};
    const double time = start->sensor("time")();
    Search search{task, map,
                  [&](const GroundMap& on) {
                    return find_corridor(on, from, *goal.point, goal.tolerance / 2, steering);
                  },
                  [&](const Corridor& corridor, double pace) {
                    const double reach = std::max(0.7 * radius, 0.5 * steering.radius);
                    return steers_itself ? by_waypoints(corridor)
                                         : by_targets(corridor, radius, reach, time, goal.tolerance,
                                                      pace * speed_);
                  }};

    while (search.attempts < attempts_ && !search.solved) {
      task.report(1.0 * search.attempts / (attempts_ + rounds_),
                  fmt::format("corridor {}", search.attempts + 1));
      map.clear(from, radius / 2);
      const Corridor corridor = search.route(map);
      if (corridor.subgoals.empty()) break;
      const std::optional<Vec3> trouble = attempt(search, corridor, search.plan_for(corridor, 1));
      if (trouble) map.mark(*trouble, radius);
    }
    if (search.attempts == 0) {
      return {.failure =
                  steering.radius > 0
                      ? "no corridor leads to the goal within the limits of slope, roughness and "
                        "steering"
                      : "no corridor leads to the goal within the limits of slope and roughness"};
    }
    Random random = task.random();
    for (int round = 0; round < rounds_ && attempts_ > 1 && !search.solved; ++round) {
      task.report((1.0 * attempts_ + round) / (attempts_ + rounds_), "other ways, in lanes");
      try_others(search, random);
    }
    search.best.drawing.add(search.failures);
    return search.best;
  }

 private:
  struct Search {
    const Task& task;
    GroundMap map;  ///< With nothing closed by a failure, but made costly where drives have failed.
    std::function<Corridor(const GroundMap&)> route;
    std::function<Plan(const Corridor&, double pace)> plan_for;

    Plan best{};  ///< The last that was driven alone.
    Drawing failures{};
    int attempts = 0;
    bool solved = false;
  };

  /// Drives a plan in the scene's own engine. Returns the place that it did not get past, if any.
  std::optional<Vec3> attempt(Search& search, const Corridor& corridor, Plan plan) const {
    const Trial trial =
        drive(*search.task.simulate(&plan), corridor, limits_, search.task.goal().hold);
    describe(search.map, corridor, trial, ++search.attempts, plan);
    search.best = std::move(plan);
    search.solved = trial.trouble.empty();
    if (search.solved) return {};
    const Vec3& end = trial.places.back();
    search.best.failure = fmt::format(
        "the model {} at ({:.1f}, {:.1f}); raise plan.planner.attempts or rounds to try other "
        "corridors",
        trial.trouble, end.x, end.y);
    draw_path(trial.places, failed_colour, search.failures);
    search.failures.balls.push_back({end, search.map.tolerances().radius / 4, failed_colour});
    return learn(search.map, corridor, trial);
  }

  static Vec3 learn(GroundMap& map, const Corridor& corridor, const Trial& trial) {
    const Vec3 place = corridor.place_at(trial.along + map.tolerances().radius / 2);
    map.shun(place, 1.5 * map.tolerances().radius, 1);
    return place;
  }

  // Speed helps over a slope and hurts among rocks, so that is varied too.
  void try_others(Search& search, Random& random) const {
    std::vector<Corridor> corridors;
    std::vector<Plan> plans;
    while (plans.size() < lane_count) {
      GroundMap varied = search.map;
      varied.vary(random);
      corridors.push_back(search.route(varied));
      if (corridors.back().subgoals.empty()) return;
      plans.push_back(search.plan_for(corridors.back(), random.uniform(0.7, 2)));
    }
    const std::vector<Trial> trials = drive_together(search.task, plans, corridors, limits_);
    for (std::size_t i = 0; i < trials.size() && !search.solved; ++i) {
      if (trials[i].trouble.empty()) {
        std::ignore = attempt(search, corridors[i], plans[i]);
      } else {
        learn(search.map, corridors[i], trials[i]);
      }
    }
  }

  [[nodiscard]] GroundMap survey(const SceneView& scene, const std::string& model,
                                 const RunningGear* gear, const Vec3& from, const Vec3& to) const {
    const auto [half_width, height] = measure(scene, model, gear);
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

  [[nodiscard]] Plan by_targets(const Corridor& corridor, double radius, double reach, double time,
                                double tolerance, double speed) const {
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
                         {"reach", reach},
                         {"safety", 0.4 * radius},
                         {"repulsion", 0.8},
                         {"max_force", force},
                         {"stiffness", force / std::min(0.5, 2 * tolerance)},
                         {"damping", force / speed}}};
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
  int rounds_ = 4;
};

}  // namespace
}  // namespace wriggle::channel

WRIGGLE_PLUGIN(registry) {
  registry.add<wriggle::channel::ChannelPlanner>(
      "channel",
      "Plans a corridor over terrain from slope, roughness and clearance, and drives it. "
      "Where the vehicle slips, sticks or would tip, it marks the place and plans again.");
}
