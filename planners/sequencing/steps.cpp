#include "planners/sequencing/steps.h"

#include <fmt/format.h>

#include <algorithm>

#include "formats/plain_text.h"

namespace wriggle::sequencing {
namespace {

std::string key_of(std::size_t number, const char* key) {
  return fmt::format("planner.steps.{}.{}", number, key);
}

Act grasping(std::size_t number, const Step& step, const PlanningScene& scene,
             const ForwardModel& model) {
  const std::string key = key_of(number, "object");
  Act act{Action::grasp, number, &step, find_thing(scene, model.scene(), step.object, key)};
  const Body& body = *scene.things[act.thing].body;
  if (const auto* smart = dynamic_cast<const Smart*>(model.other_model(body.info().model)))
    act.handling = smart->handling(body);
  std::vector<Handling::Grasp>& grasps = act.handling.grasps;
  if (grasps.empty() || !body.info().moves) {
    throw InvalidParameter(
        key, "expected a body of a `smart_object` that has 'grasps', and a mass or a joint");
  }
  std::vector<std::string> names(grasps.size());
  std::ranges::transform(grasps, names.begin(), &Handling::Grasp::name);
  std::erase_if(grasps, [&](const Handling::Grasp& grasp) {
    return !step.grasp.empty() && grasp.name != step.grasp;
  });
  if (grasps.empty()) {
    throw InvalidParameter(key_of(number, "grasp"), "there is no grasp '" + step.grasp + "'. " +
                                                        suggestion(step.grasp, names));
  }
  return act;
}

void check_keys(const Act& act) {
  const auto require = [&](bool holds, const char* key, const std::string& cause) {
    if (!holds) throw InvalidParameter(key_of(act.number, key), cause);
  };
  const Step& step = *act.step;
  const std::optional<Handling::Mechanism>& mechanism = act.handling.mechanism;
  if (act.action == Action::reach) {
    require(!step.points[left].empty() || !step.points[right].empty(), "do",
            "give a point for 'left', 'right' or both");
    for (const Side side : sides)
      require(step.points[side].empty() || step.points[side].size() == 3,
              side == left ? "left" : "right", "expected x, y and z");
  }
  if (act.action == Action::walk)
    require(step.to.size() == 2 || step.to.size() == 3, "to", "expected x, y and perhaps z");
  if (act.action == Action::relocate) {
    require(!mechanism, "do", "a door or a drawer can only be opened");
    require(step.to.size() == 3, "to", "expected x, y and z");
  }
  if (act.action == Action::open) {
    require(mechanism.has_value(), "do", "only a smart object's moving part can be opened");
    require(step.to.size() == 1 && step.to[0] >= mechanism->limits.min &&
                step.to[0] <= mechanism->limits.max,
            "to",
            fmt::format("expected one number from {:g} to {:g}", mechanism->limits.min,
                        mechanism->limits.max));
  }
}

}  // namespace

void Step::declare(Parameters& p) {
  p.choice("do", action, {"reach", "grasp", "relocate", "release", "open", "walk", "rest"},
           "What to do.");
  p.reference("object", object,
              "What to grasp, as a body of a `smart_object`. With one, `relocate` and `open` "
              "also grasp and release.");
  p.add("grasp", grasp, "Which of its grasps; by default the easiest.");
  p.choice("hand", hand, {"left", "right", "any"}, "Which hand grasps or lets go.");
  p.add("to", to, "The place for an object's origin, or for the feet; or how far to `open`.",
        {.unit = "m or rad"});
  p.add("turn", turn, "How far a relocated object is turned about z.", {.unit = "rad"});
  p.add("heading", heading, "At the end of a `walk`; by default the way that it went.",
        {.unit = "rad"});
  p.add("left", points[left], "Where the left hand is to `reach`.", {.unit = "m"});
  p.add("right", points[right], "Where the right hand is to `reach`.", {.unit = "m"});
}

std::vector<Act> acts_of(const std::vector<Step>& steps, const PlanningScene& scene,
                         const ForwardModel& model) {
  std::vector<Act> acts;
  std::optional<Act> held;
  for (std::size_t number = 0; number < steps.size(); ++number) {
    const Step& step = steps[number];
    const bool handles = step.action == Action::relocate || step.action == Action::open;
    const bool whole = handles && !step.object.empty();
    const auto refuse = [&](const char* cause) {
      throw InvalidParameter(key_of(number, "do"), cause);
    };
    const auto add = [&](Action action) {
      acts.push_back(
          {action, number, &step, held ? held->thing : 0, held ? held->handling : Handling{}});
      check_keys(acts.back());
    };
    if (step.action == Action::grasp || whole) {
      if (held) refuse("something is still held; release it first");
      acts.push_back(*(held = grasping(number, step, scene, model)));
    }
    if ((handles || step.action == Action::release) && !held)
      refuse("nothing is held; give an 'object'");
    if (held && held->handling.mechanism && !handles && step.action != Action::grasp &&
        step.action != Action::release) {
      refuse("a door or a drawer is still held; release it first");
    }
    if (step.action != Action::grasp) add(step.action);
    if (whole) add(Action::release);
    if (whole || step.action == Action::release) held.reset();
  }
  return acts;
}

}  // namespace wriggle::sequencing
