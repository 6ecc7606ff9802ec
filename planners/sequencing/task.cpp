// The planner that calls the others, for a list of steps.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "kinematics/figure/fitting.h"
#include "planners/sequencing/performer.h"
#include "planners/sequencing/placement.h"
#include "planners/sequencing/steps.h"
#include "planners/sequencing/walking.h"

namespace wriggle::sequencing {
namespace {

/// How a run of acts that begins with a grasp is done.
struct Choice {
  Side hand = right;
  const Handling::Grasp* grasp = nullptr;
  Stance stance{};
};

Pose destination(const Act& act, const Pose& now) {
  return {three(act.step->to, 0), about_z(act.step->turn) * now.orientation};
}

HandGoals points_of(const Step& step) {
  HandGoals goals;
  for (const Side side : sides) {
    if (!step.points[side].empty()) goals[side] = {three(step.points[side], 0)};
  }
  return goals;
}

/// Carries out acts, and remembers what should have become of each thing.
class Director {
 public:
  Director(Performer performer, const GroundContact& footing, int stances, int footsteps,
           std::optional<WalkStyle> style)
      : now_{std::move(performer)},
        footing_(footing),
        stances_(stances),
        footsteps_(footsteps),
        style_(std::move(style)) {}

  [[nodiscard]] const Performer& performer() const { return now_.performer; }

  /// Acts that are best done from one place.
  bool run(std::span<const Act> acts) {
    if (acts[0].action == Action::walk) return walk(*acts[0].step);
    if (acts[0].action == Action::rest) return now_.performer.rest();
    if (acts[0].action == Action::release) return perform(now_, acts[0], {now_.hand});

    // Where it stands is good enough unless that is a strain.
    constexpr double strain = 1.8;
    constexpr std::size_t most_tried = 6;
    for (const bool here : {true, false}) {
      std::vector<Choice> choices = choices_for(acts, here);
      std::ranges::stable_sort(choices, {},
                               [](const Choice& choice) { return choice.stance.effort; });
      choices.resize(std::min(choices.size(), most_tried));
      for (const Choice& choice : choices) {
        if ((!here || choice.stance.effort < strain) && attempt(acts, choice)) return true;
      }
    }
    return acts.size() > 1 &&
           std::ranges::all_of(acts, [&](const Act& act) { return run({&act, 1}); });
  }

 private:
  struct Progress {
    Performer performer;
    Side hand = right;  ///< That grasped last.
    std::map<std::size_t, double> opened{};
  };

  static Handling::Mechanism mechanism_of(const Progress& progress, const Act& act) {
    Handling::Mechanism mechanism = *act.handling.mechanism;
    if (progress.opened.contains(act.thing)) mechanism.value = progress.opened.at(act.thing);
    return mechanism;
  }

  [[nodiscard]] std::vector<Demand> demands_of(std::span<const Act> acts,
                                               const Choice& choice) const {
    std::vector<Demand> demands;
    PlanningScene scene = now_.performer.scene;
    Pose thing_from_tool = choice.grasp != nullptr ? choice.grasp->body_from_tool : Pose{};
    if (const auto& held = scene.held[choice.hand])
      thing_from_tool = inverse(held->tool_from_thing);
    scene.held[choice.hand].reset();
    for (const Act& act : acts) {
      if (act.action == Action::reach)
        demands.push_back({now_.performer.scene, points_of(*act.step)});
      if (act.action == Action::reach || act.action == Action::release) continue;
      Pose& pose = scene.things[act.thing].object.frame_from_object;
      const auto demand = [&](const Pose& at) {
        pose = at;
        demands.push_back({scene, for_hand(choice.hand, at * thing_from_tool), {act.thing}});
      };
      const Pose before = pose;
      if (act.action == Action::grasp) demand(before);
      if (act.action == Action::relocate) demand(destination(act, before));
      if (act.action != Action::open) continue;
      const Handling::Mechanism mechanism = mechanism_of(now_, act);
      for (const double share : {0.5, 1.0})
        demand(mechanism.motion_to(std::lerp(mechanism.value, act.step->to[0], share)) * before);
    }
    return demands;
  }

  std::vector<Choice> choices_for(std::span<const Act> acts, bool here) {
    std::vector<Choice> ways;
    for (const Side hand : {right, left}) {
      if (acts[0].action != Action::grasp || acts[0].step->hand == static_cast<Hand>(other(hand)))
        continue;
      for (const Handling::Grasp& grasp : acts[0].handling.grasps) ways.push_back({hand, &grasp});
    }
    if (ways.empty()) ways.push_back({now_.hand});

    std::vector<Choice> choices;
    Random& random = now_.performer.random;
    for (const Choice& way : ways) {
      const std::vector<Demand> demands = demands_of(acts, way);
      std::vector<Stance> stances =
          placements_nearby(demands, footing_, here ? 0 : stances_, random);
      if (const std::optional<Stance> own = placement_here(demands, random))
        stances.push_back(*own);
      for (Stance& stance : stances) {
        stance.effort += way.hand == left ? 0.15 : 0;  // It is right-handed.
        choices.push_back({way.hand, way.grasp, stance});
      }
    }
    return choices;
  }

  static bool perform(Progress& progress, const Act& act, const Choice& choice) {
    Performer& performer = progress.performer;
    if (act.action == Action::reach) return performer.reach(points_of(*act.step));
    if (act.action == Action::grasp)
      return performer.grasp(progress.hand = choice.hand, act.thing, *choice.grasp);
    if (act.action == Action::relocate) {
      return performer.relocate(
          progress.hand,
          destination(act, performer.scene.things[act.thing].object.frame_from_object));
    }
    if (act.action == Action::release) {
      performer.release(progress.hand);
      return true;
    }
    const Handling::Mechanism mechanism = mechanism_of(progress, act);
    return performer.work(progress.hand, mechanism, progress.opened[act.thing] = act.step->to[0]);
  }

  bool go(Performer& performer, const Feet& feet) const {
    const std::size_t before = performer.script.frames.size();
    if (!performer.rest()) return false;
    const std::size_t rested = performer.script.frames.size();
    if (style_ && walk_to(performer.scene, footing_, feet, *style_, performer.script)) {
      overlap(performer.scene, rested - 1, 3 * (rested - before) / 4, performer.script);
      performer.walked_until = performer.script.frames.size();
      return true;
    }
    ++performer.script.careful_walks;
    return step_to(performer.scene, footing_, feet, footsteps_,
                   performer.random.split(performer.random.bits()), performer.script);
  }

  bool attempt(std::span<const Act> acts, const Choice& choice) {
    // A door that is held ties the figure to where it stands.
    if (choice.stance.feet && acts[0].action == Action::open) return false;
    Progress tried = now_;
    const bool done =
        (!choice.stance.feet || go(tried.performer, *choice.stance.feet)) &&
        std::ranges::all_of(acts, [&](const Act& act) { return perform(tried, act, choice); });
    now_.performer.script.checks = tried.performer.script.checks;
    now_.performer.random = tried.performer.random;
    if (done) now_ = std::move(tried);
    return done;
  }

  bool walk(const Step& step) {
    const PlanningScene& scene = now_.performer.scene;
    const Vec3 from = middle_of(feet_of(*scene.figure, scene.posture)).place;
    const Vec3 to{step.to[0], step.to[1], step.to.size() > 2 ? step.to[2] : from.z};
    const std::optional<Feet> feet = footing_.settle(feet_at(
        *scene.figure, {to, given_or(step.heading, std::atan2(to.y - from.y, to.x - from.x))}));
    return feet && go(now_.performer, *feet);
  }

  Progress now_;
  const GroundContact& footing_;
  int stances_;
  int footsteps_;
  std::optional<WalkStyle> style_;  ///< None for careful steps only.
};

/// How many acts from the first belong together: a grasp with what follows it, up to its release.
std::size_t run_length(std::span<const Act> acts) {
  std::size_t count = 1;
  while (acts[0].action == Action::grasp && count < acts.size() &&
         acts[count - 1].action != Action::release &&
         (acts[count].action == Action::relocate || acts[count].action == Action::open ||
          acts[count].action == Action::release)) {
    ++count;
  }
  return count;
}

class TaskPlanner final : public Planner {
 public:
  void declare(Parameters& p) override {
    p.list("steps", steps_, "What to do, in order.");
    settings_.declare(p);
    p.choice(
        "gait", walks_, {"steps", "walk"},
        "Careful steps in static balance, or a natural walk wherever the floor is level and free.");
    p.add("speed", speed_,
          "Of a walk. By default it is 1.2 m/s for a person of 1.75 m, or the file's own.",
          {.unit = "m/s", .limits = {0.2, 2}});
    p.file("walk", walk_file_,
           "A BVH file of a walk, for its steps' length and pace and the swing of trunk and arms.");
    p.add("stances", stances_, "How many places to stand are tried for a step.",
          {.limits = {0, 1e5}});
    p.add("footsteps", footsteps_, "How many are tried for a walk.", {.limits = {1, 1e7}});
    p.add("tolerance", tolerance_, "How far from its place an object may end.",
          {.unit = "m", .limits = {1e-6, 10}});
  }

  [[nodiscard]] bool needs_goal() const override { return false; }

  Plan plan(const Task& task) override {
    const std::unique_ptr<ForwardModel> start = task.simulate();
    const PlanningScene scene = planning_scene_of(*start);
    check_start(scene);
    if (steps_.empty()) throw InvalidParameter("planner", "a task needs 'steps'");
    const std::vector<Act> acts = acts_of(steps_, scene, *start);
    const GroundContact footing(*scene.figure, start->scene(), task.model());
    Director director({scene, settings_, task.random()}, footing, stances_, footsteps_,
                      style_for(*scene.figure));
    std::string failure;
    for (std::span rest(acts); !rest.empty() && failure.empty();
         rest = rest.subspan(run_length(rest))) {
      const std::string name = fmt::format("step {}", rest[0].number + 1);
      task.report(static_cast<double>(rest[0].number) / static_cast<double>(steps_.size()), name);
      if (!director.run(rest.first(run_length(rest)))) {
        failure = name + " cannot be done from any place that was tried";
      }
    }
    Plan plan = director.performer().script.plan(*scene.figure);
    if (walks_ != 0)
      plan.figures.emplace_back("careful_walks", director.performer().script.careful_walks);
    plan.failure = failure.empty() ? astray(task, plan, acts, director.performer().scene) : failure;
    return plan;
  }

 private:
  [[nodiscard]] std::optional<WalkStyle> style_for(const Figure& figure) const {
    if (walks_ == 0) {
      if (walk_file_.empty() && std::isnan(speed_)) return {};
      throw InvalidParameter("planner.gait", "'walk' and 'speed' need `gait: walk`");
    }
    if (walk_file_.empty())
      return generated_style(figure, given_or(speed_, 1.2 * std::sqrt(figure.scale)));
    try {
      WalkStyle style = recorded_style(figure, fitted(figure, bvh::read(walk_file_), {}));
      if (!std::isnan(speed_)) style.step_time = style.step_length / speed_;
      return style;
    } catch (const std::invalid_argument& error) {
      throw InvalidParameter("planner.walk", error.what());
    }
  }

  /// Follows the plan in a single run, and says if a thing does not end where it should.
  [[nodiscard]] std::string astray(const Task& task, const Plan& plan, const std::vector<Act>& acts,
                                   const PlanningScene& meant) const {
    const std::unique_ptr<ForwardModel> model = task.simulate(&plan);
    if (!model->advance(static_cast<int>((plan.duration + task.goal().hold) / model->period()))) {
      return "when it is followed, the plan is cut off";
    }
    const PlanningScene end = planning_scene_of(*model);
    for (const Act& act : acts) {
      if (act.action != Action::grasp) continue;
      const Vec3& handle = act.handling.grasps[0].body_from_tool.position;
      const collision::Object& object = end.things[act.thing].object;
      const double miss = norm(object.frame_from_object * handle -
                               meant.things[act.thing].object.frame_from_object * handle);
      if (miss > tolerance_)
        return fmt::format("when it is followed, '{}' ends {:.3g} m from its place", object.name,
                           miss);
    }
    return {};
  }

  std::vector<Step> steps_;
  sampling::MotionSettings settings_{
      .rules = {.budget = 300'000}, .clearance = 0.01, .shortcuts = 200};
  int walks_ = 0;
  double speed_ = automatic;
  std::string walk_file_;
  int stances_ = 40;
  int footsteps_ = 20'000;
  double tolerance_ = 0.01;
};

}  // namespace

void add_task(Registry& registry) {
  registry.add<TaskPlanner>(
      "task",
      "Plans a humanoid's list of steps: reach, grasp, relocate, release, open, walk "
      "and rest. It chooses the hand and where to stand. It needs no `goal`.");
}

}  // namespace wriggle::sequencing
