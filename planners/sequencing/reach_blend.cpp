#include <fmt/format.h>

#include "kinematics/figure/blend.h"
#include "kinematics/figure/fitting.h"
#include "kinematics/figure/reach_space.h"
#include "kinematics/figure/reacher.h"
#include "planners/sampling/smoothing.h"
#include "planners/sequencing/script.h"

namespace wriggle::sequencing {
namespace {

/// Reaches to a grid of points in front, with nothing in the way.
std::vector<Clip> own_examples(PlanningScene scene, Side hand, Random random) {
  scene.things.clear();
  scene.held = {};
  ReachSpace space(scene, {hand == left, hand == right});
  const Reacher reacher(space.layer(), scene);
  const Pose stance = middle_of(space.layer().feet()).pose();
  std::vector<Clip> examples;
  for (const double x : {0.4, 0.55, 0.7}) {
    for (const double y : {-0.15, 0.2, 0.55}) {
      for (const double z : {0.7, 1.0, 1.3, 1.6}) {
        HandGoals goals;
        goals[hand] = {stance * (scene.figure->scale * Vec3{x, y * outward(hand), z})};
        const auto reach = reacher.search(goals, space.validity, random, 2);
        if (!reach) continue;
        Clip& clip = examples.emplace_back();
        for (const Configuration& frame :
             sampling::ease(space, {space.layer().start(), reach->configuration}, natural_speed,
                            clip.period)) {
          clip.frames.push_back(space.posture(frame));
        }
      }
    }
  }
  return examples;
}

class ReachBlend final : public Planner {
 public:
  void declare(Parameters& p) override {
    p.list("examples", examples_,
           "Reaches from standing, each of which ends with the hand on its target. Without any, it "
           "makes its own.");
  }

  Plan plan(const Task& task) override {
    const PlanningScene scene = planning_scene_of(*task.simulate());
    const Goal& goal = task.goal();
    if (!goal.point || goal.orientation || goal.link == "feet")
      throw InvalidParameter("goal", "expected just a 'point' for a hand");
    const Figure& figure = *scene.figure;
    const Side hand = goal.link == "left_hand" ? left : right;
    const Feet feet = feet_of(figure, scene.posture);

    std::string key;
    try {
      std::vector<Clip> clips =
          examples_.empty() ? own_examples(scene, hand, task.random()) : std::vector<Clip>{};
      for (const Example& example : examples_) {
        key = fmt::format(".{}", clips.size());
        if (example.file.empty()) throw std::invalid_argument("an example needs a 'file'");
        clips.push_back(fitted(figure, bvh::read(example.file), middle_of(feet)));
      }
      key.clear();
      return blended(scene, ReachBlender(figure, scene.posture, hand, std::move(clips)),
                     *goal.point);
    } catch (const std::invalid_argument& error) {
      throw InvalidParameter("planner.examples" + key, error.what());
    }
  }

 private:
  struct Example {
    std::string file;

    void declare(Parameters& p) { p.file("file", file, "A BVH file."); }
  };

  static Plan blended(const PlanningScene& scene, const ReachBlender& blender, const Vec3& target) {
    ValidityChecker validity(scene, feet_of(*scene.figure, scene.posture));
    Script script;
    std::string fault;
    for (const Posture& frame : blender.reach(target).frames) {
      script.add(frame);
      if (fault.empty()) fault = validity.fault(frame);
    }
    for (const Vec3& place : blender.targets())
      script.drawing.balls.push_back({place, 0.01, {0.15F, 0.45F, 0.85F}});
    script.checks = validity.checker.checks();
    Plan plan = script.plan(*scene.figure);
    if (!fault.empty())
      plan.failure =
          "in the blended reach, " + fault + "; `rrt_connect` would look for a way round";
    return plan;
  }

  std::vector<Example> examples_;
};

}  // namespace

void add_reach_blend(Registry& registry) {
  registry.add<ReachBlend>("reach_blend",
                           "Blends a humanoid's example reaches to hit a new point. It keeps their "
                           "style, and does not go round obstacles.");
}

}  // namespace wriggle::sequencing
