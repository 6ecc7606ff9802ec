#include "planners/sequencing/footsteps.h"
#include "planners/sequencing/performer.h"

namespace wriggle::sequencing {
namespace {

class PrimitiveSequence final : public Planner {
 public:
  void declare(Parameters& p) override {
    p.add("footsteps", footsteps_, "How many are tried.", {.limits = {1, 1e7}});
  }

  Plan plan(const Task& task) override {
    const Goal& goal = task.goal();
    const std::unique_ptr<ForwardModel> start = task.simulate();
    const sampling::MotionSettings settings{.rules = {.budget = 300'000}};
    Performer performer(planning_scene_of(*start), settings, task.random().split(0));
    if (goal.link != "feet" || !goal.point)
      throw InvalidParameter("goal", "expected `link: feet` and a 'point' on the ground");
    check_start(performer.scene);

    const Figure& figure = *performer.scene.figure;
    const Vec3 way = *goal.point - middle_of(feet_of(figure, performer.scene.posture)).place;
    const GroundContact footing(figure, start->scene(), task.model());
    const std::optional<Feet> feet = footing.settle(
        feet_at(figure, {*goal.point, goal.orientation ? heading_of(*goal.orientation)
                                                       : std::atan2(way.y, way.x)}));
    if (!feet) throw InvalidParameter("goal.point", "there is no level ground for both feet there");
    const bool arrived = performer.rest() && step_to(performer.scene, footing, *feet, footsteps_,
                                                     task.random().split(1), performer.script);
    Plan plan = performer.script.plan(figure);
    if (!arrived)
      plan.failure =
          "no balanced steps were found; there may be none, or else raise plan.planner.footsteps";
    return plan;
  }

 private:
  int footsteps_ = 20'000;
};

}  // namespace
}  // namespace wriggle::sequencing

WRIGGLE_PLUGIN(registry) {
  using namespace wriggle::sequencing;
  registry.add<PrimitiveSequence>("primitive_sequence",
                                  "Steps a humanoid to a place in static balance, round and over "
                                  "obstacles and up stairs.");
  add_task(registry);
  add_spacetime_rrt(registry);
  add_reach_blend(registry);
}
