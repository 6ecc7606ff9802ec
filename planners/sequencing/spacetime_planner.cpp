// Plans one arm over a dominant motion, changing it only for as long as it must.
#include <fmt/format.h>

#include <algorithm>

#include "kinematics/figure/walk.h"
#include "planners/sampling/motion.h"
#include "planners/sampling/rrt.h"
#include "planners/sampling/smoothing.h"
#include "planners/sequencing/timed_space.h"

namespace wriggle::sequencing {
namespace {

using sampling::Configuration;
using sampling::Path;

constexpr int time = TimedSpace::time;

Configuration at_time(Configuration configuration, double when) {
  configuration[time] = when;
  return configuration;
}
Configuration unchanged(double when) { return at_time(Configuration(time + 1), when); }

bool is_valid(ConfigurationSpace& space, const Configuration& configuration) {
  bool valid = false;
  space.check(configuration, {&valid, 1});
  return valid;
}

/// The last time up to which the arm can stay as it is at one end, going toward the time `until`.
double holds_until(TimedSpace& space, const Configuration& end, double until) {
  const int frames = static_cast<int>(std::abs(until - end[time]) / Script::period);
  for (int i = 1; i <= frames; ++i) {
    const double when = end[time] + std::copysign(i * Script::period, until - end[time]);
    if (!is_valid(space, at_time(end, when))) return when;
  }
  return until;
}

class SpacetimeRrt final : public Planner {
 public:
  void declare(Parameters& p) override {
    p.choice("arm", arm_, {"left", "right"}, "The one that is planned.");
    p.reference("target", target_,
                "A body for the hand to meet on the way. One with a mass is taken along.");
    p.add("duration", duration_, "By default that of the model's motion, or 5 s if it has none.",
          {.unit = "s", .limits = {0.1, 3600}});
    p.add("speed", speed_, "The most by which the arm's joints together may outrun that motion.",
          {.unit = "rad/s", .limits = {0.01, 100}, .usual = {1, 6}});
    settings_.declare(p);
  }

  [[nodiscard]] bool needs_goal() const override { return false; }

  Plan plan(const Task& task) override {
    const std::unique_ptr<ForwardModel> model = task.simulate();
    scene_ = planning_scene_of(*model);
    end_ = std::min(task.time_allowed() - 2 * Script::period,
                    given_or(duration_, scene_.clip ? scene_.clip->duration() : 5));
    if (model->sensor("time")() > 0)
      throw InvalidParameter("goal",
                             "`spacetime_rrt` plans from the start of a scene, for one goal");
    if (!scene_.clip) scene_.clip = std::make_shared<Clip>(Clip{.frames = {scene_.posture}});
    forecast_ = Forecast::of(*model, scene_, end_);
    random_ = task.random();
    lag_ = model->period();
    script_ = {};
    if (target_.empty()) return mend(task.goal());

    const std::size_t thing = find_thing(scene_, model->scene(), target_, "planner.target");
    std::string failure = "the hand cannot get to '" + target_ + "' at any time";
    TimedSpace space = space_for(scene_, {.handled = {thing}});
    for (const Configuration& meeting :
         meetings(space, [&](double when) { return forecast_.place_of(scene_, thing, when); },
                  {0.5, end_})) {
      std::optional<Plan> plan = meet(space, meeting, thing);
      failure = plan ? missed(task, *plan, meeting[time])
                     : "no motion of the arm was found that meets '" + target_ + "'";
      if (failure.empty()) return *plan;
    }
    return {.failure = failure};
  }

 private:
  TimedSpace space_for(const PlanningScene& scene, Allowances allowances) const {
    return {scene, forecast_, arm_, end_, speed_, std::move(allowances)};
  }

  /// Keeps each end as it is for as long as it can, and more room to act only if that fails.
  Path bridge(TimedSpace& space, const Configuration& start, const Configuration& goal,
              Range change) {
    space.keep_clear(settings_.clearance, std::array{start, goal});
    change = {std::min(change.min, holds_until(space, start, goal[time])),
              std::max(change.max, holds_until(space, goal, start[time]))};
    if (change.min > change.max) std::swap(change.min, change.max);
    for (const double lead : {1.3, 2.5, unlimited}) {
      sampling::Rules rules = settings_.rules;
      rules.budget /= 3;
      sampling::Search search(space, rules, random_.split(random_.bits()));
      const Configuration from = at_time(start, std::max(start[time], change.min - lead));
      const Configuration to = at_time(goal, std::min(goal[time], change.max + lead));
      Path path = sampling::smooth(search, sampling::spacetime_rrt(search, from, to, speed_),
                                   settings_.shortcuts);
      if (path.empty()) continue;
      // A little of the stillness on either side lets the change set in gently.
      if (from != start)
        path.insert(path.begin(), at_time(start, std::max(start[time], from[time] - 0.4)));
      if (to != goal) path.push_back(at_time(goal, std::min(goal[time], to[time] + 0.4)));
      path = sampling::round_corners(search, path);
      if (path.back() != goal) path.push_back(goal);
      if (path.front() != start) path.insert(path.begin(), start);
      return path;
    }
    return {};
  }

  /// Adds the frames up to the path's end. A target is reached one step after it is set.
  void play(const TimedSpace& space, const Path& path,
            const std::function<double(double)>& grip = {}) {
    Configuration now(time + 1);
    for (std::size_t edge = 1;;) {
      const double when = Script::period * static_cast<double>(script_.frames.size()) + lag_;
      while (edge + 1 < path.size() && path[edge][time] < when) ++edge;
      if (when > path.back()[time] + (path.back()[time] >= end_ ? Script::period : 0)) break;
      const Configuration& from = path[edge - 1];
      space.interpolate(from, path[edge],
                        std::min(1.0, (when - from[time]) / (path[edge][time] - from[time])), now);
      Posture posture = space.posture(now);
      if (grip) posture[at::grip(arm_)] = grip(when);
      script_.add(posture);
      if (script_.frames.size() % 4 != 0) continue;
      script_.drawing.balls.push_back({space.markers(now)[0], 0.006, {0.85F, 0.15F, 0.2F}});
    }
    script_.checks += space.checks();
  }

  Plan mend(const Goal& goal) {
    TimedSpace space = space_for(scene_, {});
    const auto require_valid = [&](const Configuration& end, const char* key, const char* which) {
      std::vector<double> state(at::count + 6 * forecast_.moving.size());
      space.state_of(end, state);
      if (const std::string fault = space.validity.fault(state); !fault.empty()) {
        throw InvalidParameter(key, fmt::format("at the {}, {}", which, fault));
      }
    };
    require_valid(unchanged(0), "model", "start");
    Configuration last = unchanged(end_);
    const Posture given = space.posture(last);
    for (const auto& [name, value] : goal.joints) {
      const int index = scene_.figure->tree.find_variable(name) - at::shoulder(arm_);
      if (index < 0 || index >= time)
        throw InvalidParameter("goal.joints." + name,
                               "expected a joint of the arm that is planned");
      last[index] = value - given[at::shoulder(arm_) + index];
    }
    if (goal.point) {
      const Path found =
          meetings(space, [&](double /*when*/) { return *goal.point; }, {end_, end_});
      if (found.empty())
        return {.failure = "the hand cannot get to the goal from where the motion ends"};
      last = found[0];
    }
    require_valid(last, "goal", "end");
    const Path path = bridge(space, unchanged(0), last, {end_, last == unchanged(end_) ? 0 : end_});
    if (path.empty())
      return {.failure =
                  "no motion of the arm was found; the rest of the body may hit something, or else "
                  "raise plan.planner.checks"};
    play(space, path);
    return script_.plan(*scene_.figure);
  }

  /// The easiest few configurations that have the hand at a moving place.
  Path meetings(TimedSpace& space, const std::function<Vec3(double)>& place, const Range& times) {
    const Figure& figure = *scene_.figure;
    const kinematics::Limb& limb = figure.limbs[arm_];
    const unsigned branch = limb.posture_of({0, -0.5, 0, 1, 0, 0, 0}).branch;
    space.keep_clear(settings_.clearance, std::array{unchanged(0)});
    std::vector<std::pair<double, Configuration>> found;
    for (int i = 0; i < 6000; ++i) {
      // It is the time of a frame, so that the hand closes just then.
      const double drawn = random_.uniform(times.min, times.max);
      Configuration candidate = unchanged(
          drawn == end_ ? end_ : Script::period * std::floor(drawn / Script::period) + lag_);
      const Posture given = space.posture(candidate);
      const Pose base = figure.pose_of(given, figure.arms[arm_].clavicle);
      const Vec3 way =
          place(candidate[time]) - figure.pose_of(given, figure.arms[arm_].upper).position;
      const Quat turn = facing(way, {0, 0, 1}) *
                        kinematics::from_rotation_vector(
                            0.3 * Vec3{random_.normal(), random_.normal() - 1, random_.normal()});
      const auto angles = limb.solve(inverse(base) * Pose{place(candidate[time]), turn},
                                     {0.4 * random_.normal(), branch});
      if (!angles) continue;
      // A person takes a thing while it is still ahead.
      double effort =
          3 * std::pow(std::remainder(std::atan2(way.y, way.x) - given[at::heading], 2 * pi), 2);
      for (int k = 0; k < time; ++k) {
        candidate[k] = (*angles)[k] - given[at::shoulder(arm_) + k];
        effort += candidate[k] * candidate[k];
      }
      if (is_valid(space, candidate)) found.emplace_back(effort, candidate);
    }
    std::ranges::sort(found);
    Path best;
    for (std::size_t i = 0; i < std::min<std::size_t>(found.size(), 6); ++i)
      best.push_back(found[i].second);
    return best;
  }

  std::optional<Plan> meet(TimedSpace& before, const Configuration& meeting, std::size_t thing) {
    constexpr double closure = 0.6;
    const double when = meeting[time];
    const Path there = bridge(before, unchanged(0), meeting, {when, when});
    if (there.empty()) return {};

    PlanningScene later = scene_;
    const bool taken = scene_.things[thing].body->info().mass > 0;
    if (taken) {
      // It counts as just off whatever has borne it.
      const Pose tool =
          later.figure->pose_of(before.posture(meeting), later.figure->arms[arm_].tool);
      const Pose lifted{tool.position + Vec3{0, 0, 1e-3},
                        later.things[thing].object.frame_from_object.orientation};
      later.held[arm_] = {thing, inverse(tool) * lifted};
    }
    TimedSpace after = space_for(later, {.handled = {thing}});
    const bool stays = when > end_ - 0.5;
    const Path back =
        bridge(after, meeting, stays ? at_time(meeting, end_) : unchanged(end_), {when, when});
    if (back.empty()) return {};

    script_ = {.checks = script_.checks};
    const auto grip = [&](double now) {
      return taken ? closure * eased((now - when + 0.1) / 0.2) : 0;
    };
    play(before, there, grip);
    script_.holding[arm_] = taken;
    script_.frames.back()[at::count + arm_] = taken ? 0.499 : 0;  // It holds from the next step on.
    play(after, back, grip);
    Plan plan = script_.plan(*scene_.figure);
    plan.figures.emplace_back("meeting", when);
    return plan;
  }

  /// Follows the plan in a single run, and says if the hand is not at the target in time.
  [[nodiscard]] std::string missed(const Task& task, const Plan& plan, double when) const {
    const std::unique_ptr<ForwardModel> model = task.simulate(&plan);
    model->advance(static_cast<int>(std::lround(when / model->period())));
    const Body& tool = *model->scene().find(task.model() + "." + name_of(arm_) + "_tool");
    const double miss = norm(tool.pose().position - model->scene().find(target_)->pose().position);
    return miss <= task.goal().tolerance
               ? ""
               : fmt::format("when it is followed, the hand misses '{}' by {:.3g} m", target_,
                             miss);
  }

  Side arm_ = right;
  std::string target_;
  double duration_ = automatic;
  double speed_ = 3;
  sampling::MotionSettings settings_{
      .rules = {.budget = 600'000}, .clearance = 0.015, .shortcuts = 200};

  // Of the plan in hand.
  PlanningScene scene_;
  Forecast forecast_;
  double end_ = 0;
  double lag_ = 0;
  Random random_;
  Script script_;
};

}  // namespace

void add_spacetime_rrt(Registry& registry) {
  registry.add<SpacetimeRrt>("spacetime_rrt",
                             "Plans a humanoid's arm over its walk, among things that move, and "
                             "perhaps to a moving target. It needs no `goal`.");
}

}  // namespace wriggle::sequencing
