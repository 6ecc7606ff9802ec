// The keys of a scene file. The manual's reference and the JSON Schema are made from these.
#include "runner/scene/scene.h"

namespace wriggle {
namespace {

constexpr double longest_time = 1e7;  // s

void declare_world(SceneParameters& p, WorldSettings& world) {
  p.choice(
      "engine", world.engine, {"native", "bullet", "auto"},
      "What steps a single run. `auto` is `native`, or `bullet` if a model holds Bullet objects "
      "of its own. Lanes are always native.");
  p.add("rate", world.rate, "Steps a second.", {.unit = "Hz", .limits = {1, 1e6}});
  p.add("refine", world.refine,
        "Multiplies steps, sub-steps and solver iterations, while controllers and measures keep "
        "their rates. A result that changes with it is an artefact.",
        {.limits = {1, 1024}});
  p.add("iterations", world.iterations, "The most passes of the contact solver in one step.",
        {.limits = {1, 10'000}});
  p.varying([&] {
    p.add("gravity", world.gravity, "The acceleration of free fall.",
          {.unit = "m/s²", .usual = {-20, 20}, .live = true});
  });
}

void declare_reference(SceneParameters& p, ReferenceEntry& reference) {
  p.future_file("file", reference.file, "The stored trajectory; `check --update` writes it.");
  p.add("channels", reference.channels,
        "Patterns of the channels to store; by default, the centres of mass of all that moves.");
  p.add("tolerance", reference.tolerance, "How far a channel may stray, in its own unit.",
        {.limits = {0, unlimited}});
  p.add("rate", reference.rate, "Samples a second.", {.unit = "Hz", .limits = {1e-6, 1e6}});
}

void declare_evolve(SceneParameters& p, EvolveEntry& evolve) {
  p.raw(
      "genes", evolve.genes,
      "`PATH: [low, high]` or `PATH: auto` for each number or list to search. `auto` is the range "
      "that the plugin declares, and `*` in a path makes one gene set every match.");
  p.raw("fitness", evolve.fitness,
        "What to maximise: `METRIC: weight` for each term, or a formula over metrics in a string.");
  p.raw("objectives", evolve.objectives,
        "`NAME: FORMULA` for each of several things to maximise, for an optimizer such as `nsga2`. "
        "The first is also the `fitness`, unless that is given.");
  if (!evolve.fitness && !evolve.objectives.entries().empty())
    evolve.fitness = evolve.objectives.entries()[0].value;
  p.group("optimizer", "An optimizer, `ga` by default, with its own keys and these.", [&] {
    p.plugin(evolve.type, evolve.optimizer);
    p.add("population", evolve.population, "Candidates in each generation.", {.limits = {2, 1e6}});
    p.add("generations", evolve.generations, "How many generations.", {.limits = {1, 1e7}});
  });
  p.add("trials", evolve.trials, "Rollouts for each candidate, each with its own draw and noise.",
        {.limits = {1, 10'000}});
  p.choice("combine", evolve.combine, {"mean", "worst"}, "How the trials make one score.");
  p.add("held_out", evolve.held_out,
        "Where trials differ: on how many draws that the search never saw the champion is chosen, "
        "and on how many more it is reported.",
        {.limits = {0, 10'000}});
  p.add("finalists", evolve.finalists,
        "Candidates that are run again singly: plain, refined and in the other engine.",
        {.limits = {1, 1000}});
  p.add("audits", evolve.audits,
        "How many of the best finalists may be audited in turn, to find a champion that passes.",
        {.limits = {0, 1000}});
  p.add("lanes", evolve.lanes, "Whether to search in lanes where the scene allows it.");
  p.add("from", evolve.from,
        "Evolve on in mid-run: each candidate takes over from a snapshot of this moment. The genes "
        "must be live, and the champion's become an event.",
        {.unit = "s", .limits = {0, longest_time}});
}

}  // namespace

void ControllerEntry::declare(Parameters& parameters) {
  SceneParameters& p = SceneParameters::of(parameters);
  p.plugin(type, plugin);
  p.add("rate", rate, "Ticks a second; by default the controller's own, or else the world's.",
        {.unit = "Hz", .limits = {1e-3, 1e6}});
  p.add("actuators", actuators, "Patterns of the model's actuators that it drives, in order.");
  p.add("add", adds, "Adds its output to that of an earlier controller of the same actuators.");
}

void ModelEntry::declare(Parameters& parameters) {
  SceneParameters& p = SceneParameters::of(parameters);
  p.plugin(type, plugin);
  p.varying([&] {
    p.add("position", position, "Where its origin is.", {.unit = "m"});
    p.add("heading", heading, "Its turn about the world's z axis.",
          {.unit = "rad", .usual = {-pi, pi}});
    p.add("orientation", orientation, "Its rotation; any `heading` turns it further.");
    p.add("velocity", velocity, "Its velocity at the start, in the world's frame.",
          {.unit = "m/s"});
  });
  p.reference("rest_on", rest_on, "A model to stand on. The z of `position` is then found.");
  p.named("controllers", controllers,
          "Several controllers by name, each with its own `actuators`.");
  if (p.has("controller")) {
    // Bindings must stay where they are, so the list cannot grow after it has been read.
    if (!controllers.empty() && controllers[0].plugin) {
      throw InvalidParameter(path() + ".controller", "give either 'controller' or 'controllers'");
    }
    controllers.resize(1);
  }
  p.group("controller", "What drives its actuators. Without one, they hold their starting values.",
          [&] {
            if (!controllers.empty() && !controllers[0].plugin) controllers[0].declare(p);
          });
}

void MeasureEntry::declare(Parameters& p) {
  p.add("of", of, "A channel, or patterns. Several channels are pooled.");
  p.add("formula", formula,
        "In place of `of`: a formula over channels and variables, worked out in each step.");
  p.choice("reduce", reduce, {"final", "min", "max", "mean", "rms", "integral"},
           "How the samples, one for each step, become one number.");
  p.add("from", window.min, "When to start.", {.unit = "s", .limits = {0, longest_time}});
  p.add("to", window.max, "When to stop.", {.unit = "s", .limits = {0, unlimited}});
  p.add("derivative", derivative, "Take the channel's rate of change.");
  p.add("minus", minus, "A value to subtract.");
  p.group("against", "A log to subtract, which leaves the error against it.", [&] {
    p.file("file", log_file, "A CSV file with a column of times.");
    p.add("column", log_column, "Its column; by default, the one named as the channel is.");
  });
  p.add("abs", absolute, "Take the magnitude, after subtracting.");
  p.group("cutoff", "Ends the rollout when a sample leaves this range.", [&] {
    p.add("min", cutoff.min, "The lowest allowed.");
    p.add("max", cutoff.max, "The highest allowed.");
  });
}

void ImperfectionEntry::declare(Parameters& p) {
  p.add("noise", noise, "The standard deviation of Gaussian noise, drawn anew in each step.",
        {.limits = {0, unlimited}});
  p.add("delay", delay, "How late values arrive, to the nearest step.",
        {.unit = "s", .limits = {0, 10}});
}

void EventEntry::declare(Parameters& parameters) {
  SceneParameters& p = SceneParameters::of(parameters);
  p.add("at", at, "When.", {.unit = "s", .limits = {0, longest_time}});
  p.raw("set", set, "`PATH: value` for each setting to change. They must be live ones.");
  pushes = p.group("push", "A force from outside, at a body's centre of mass.", [&] {
    p.reference("body", body, "A model's first body, or `MODEL.BODY`.");
    p.add("force", force, "In the world's frame.", {.unit = "N"});
    p.add("for", span, "How long it lasts, to the nearest step and for at least one.",
          {.unit = "s", .limits = {0, longest_time}});
  });
}

void Expectation::declare(Parameters& p) {
  p.add("min", range.min, "The lowest value that passes.");
  p.add("max", range.max, "The highest value that passes.");
  p.add("always", always, "It must hold in every step, not only at the end.");
}

void GoalEntry::declare(Parameters& p) {
  own_model_ = p.reference("model", model, "Whose goal it is, if not `plan.model`'s.");
  p.numbers("joints", goal.joints, "Where joints are to be.", {.unit = "rad or m"});
  p.add("link", goal.link, "The part that is to be at a place; by default the model's own choice.");
  if (p.add("point", point_, "Where it is to be.", {.unit = "m"})) goal.point = point_;
  p.reference("body", goal.body, "In place of a point: a body to meet, which may move.");
  if (!goal.body.empty()) goal.hold = 0;
  p.reference("pick", goal.pick,
              "A body for a robot to take up by friction, with the hand `link`.");
  p.reference("place", goal.place, "A body that it holds, to set down with its centre at `point`.");
  if (p.add("orientation", orientation_, "How it is to be turned."))
    goal.orientation = orientation_;
  p.add("tolerance", goal.tolerance, "How far off it may be.",
        {.unit = "m", .limits = {1e-9, 1e6}});
  p.add("angle_tolerance", goal.angle_tolerance, "How far off a joint or an orientation may be.",
        {.unit = "rad", .limits = {1e-9, pi}});
  p.add("hold", goal.hold,
        "For how long it has to stay there, to count as at rest. For a `body`, the default is 0.",
        {.unit = "s", .limits = {0, longest_time}});
  p.add("from", from,
        "The earliest time to set out. By default it is when the goal before has been held.",
        {.unit = "s", .limits = {0, longest_time}});
  p.add("by", by, "The latest time to arrive.", {.unit = "s", .limits = {0, unlimited}});
}

std::string GoalEntry::path_of(std::string_view key) const {
  if (key == "model" && own_model_) return path + ".model";
  if (key == "goal" || key.starts_with("goal.")) return path + std::string(key.substr(4));
  return key.empty() ? "plan" : "plan." + std::string(key);
}

void PlanEntry::declare(SceneParameters& p) {
  p.reference("model", model, "What to move. The plan takes the place of its controllers.");
  p.list("goals", goals, "Several goals, which are planned in turn.");
  const bool lone = p.has("goal");
  if (lone && !goals.empty() && !p.describing()) {
    throw InvalidParameter("plan.goal", "give either 'goal' or 'goals'");
  }
  if (lone) goals.resize(1);
  p.group("goal", "Where it has to come to rest.", [&] {
    if (lone) goals[0].declare(p);
  });
  p.group("planner", "A planner, with its own keys.", [&] { p.plugin(type, planner); });
  if (goals.empty() && planner && !planner->needs_goal()) goals.resize(1);
  if (goals.empty()) throw InvalidParameter("plan", "a plan needs a 'goal'");
  for (std::size_t i = 0; i < goals.size(); ++i) {
    goals[i].path = lone ? "plan.goal" : "plan.goals." + std::to_string(i);
    if (goals[i].model.empty()) goals[i].model = model;
  }
}

void Scene::declare(SceneParameters& p) {
  Value read_earlier;
  p.raw("format", read_earlier, "The version of the scene format: 1.");
  p.raw("include", read_earlier,
        "Scenes to merge in first, without their `expect` and `reference`. `null` removes a key.");
  p.variables(
      "`NAME: number` for each. Wherever a number goes, `=FORMULA` may use them, and `pi`. They "
      "can be set, drawn and evolved like any other number.");
  p.add("seed", seed, "The source of all randomness.", {.limits = {0, unlimited}});
  p.add("duration", duration, "How long to simulate.", {.unit = "s", .limits = {0, longest_time}});
  p.group("world", "The step, the solver and gravity.", [&] { declare_world(p, world); });
  p.named("models", models, "Everything physical, by name, each with its own keys and these.");
  p.named("channels", imperfections,
          "Noise and delay between bodies and controllers, by pattern. Measures see the truth.");
  p.named("measures", measures, "Channels reduced over time. Each becomes a metric of its name.");
  p.list("events", events, "Settings that change at a time, and pushes.");
  p.raw("draw", read_earlier,
        "Settings drawn anew for each seed and trial: `PATH: {uniform: [low, high]}`, or "
        "`log_uniform`, `normal: [mean, deviation]` or `choice: [a, b, ...]`.");
  p.named(
      "expect", expect,
      "For `check`: the range of each metric or channel. With `--search`, also of results, such "
      "as `evolve.best.fitness`.");
  p.group("reference", "For `check`: a trajectory to hold the run against.",
          [&] { declare_reference(p, reference); });
  const bool searched = p.has("evolve");
  p.group("evolve", "For `evolve`: what to search, and for what.", [&] {
    if (searched) declare_evolve(p, evolve);
  });
  const bool planned = p.has("plan");
  p.group("plan", "For `plan`: what is to go where. It starts from the scene as written.", [&] {
    if (planned) plan.declare(p);
  });
  p.file("sketch", sketch, "What a planner drew, for the viewer to show. `plan` writes it.");
}

}  // namespace wriggle
