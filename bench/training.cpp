// Policies trained here: against the same search on MuJoCo, and replayed there from their C.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "bench/harness.h"
#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/files.h"
#include "runner/jobs/evolve.h"
#include "runner/jobs/export.h"
#include "runner/output/statistics.h"
#include "runner/search/evolution.h"

namespace wriggle::bench {
namespace {

namespace fs = std::filesystem;

constexpr double longest_training = 120;  // CPU seconds
constexpr int episode_actions = 1000;
constexpr double weights_range = 4;  // That of `auto`.

/// One of Gymnasium's tasks, with the settings of Mania, Guy and Recht's table 9 in whole blocks.
struct Task {
  struct Bound {
    const char* channel;
    double least, most;
  };

  const char* name;
  const char* file;
  int steps_per_action;
  double control_cost, bonus, reset_noise;
  const char* forward;
  std::vector<Bound> healthy;
  int pairs, top;
  double spread, step;
  bool normalise = true;
  double forward_weight = 1;
};

const Task hopper{"Hopper",
                  "hopper.xml",
                  4,
                  1e-3,
                  1,
                  5e-3,
                  "angle.rootx",
                  {{"angle.rootz", 0.7, 1e9}, {"angle.rooty", -0.2, 0.2}},
                  8,
                  4,
                  0.025,
                  0.01};
const Task cheetah{
    "HalfCheetah", "half_cheetah.xml", 5, 0.1, 0, 0.1, "angle.rootx", {}, 32, 4, 0.03, 0.02};
const Task swimmer{"Swimmer", "swimmer.xml", 4,    1e-4, 0, 0.1, "angle.slider1", {}, 8,
                   8,         0.01,          0.02, false};
const Task walker{"Walker2d",
                  "walker2d_v5.xml",
                  4,
                  1e-3,
                  1,
                  5e-3,
                  "angle.rootx",
                  {{"angle.rootz", 0.8, 2}, {"angle.rooty", -1, 1}},
                  40,
                  30,
                  0.025,
                  0.03};
const Task ant{"Ant", "ant.xml", 5,     0.5,  1, 0.1, "x.place", {{"z.place", 0.2, 1}},
               64,    20,        0.025, 0.015};
const Task humanoid{
    "Humanoid", "humanoid.xml", 5,    0.1,  5,   0.01, "x.place", {{"z.place", 1, 2}}, 232,
    232,        0.0075,         0.02, true, 1.25};

/// A task as a scene, and as the peer reads it.
struct Posed {
  fs::path model;
  Value shaped;  ///< Without the bonus, which would teach it to stand still.
  Value whole;
  std::string text;
  std::vector<std::string> sensors;
};

Posed pose(const Task& task, const fs::path& folder) {
  Posed posed{fs::absolute(folder / task.file), {}, {}, {}, {}};
  Value document = with_setting(Value::Map{}, "models.r.type=robot");
  const auto set = [&](const std::string& setting) { document = with_setting(document, setting); };
  document = with_setting(document, "models.r.file", posed.model.string());
  const bool floats = std::string_view(task.forward) == "x.place";
  if (floats) {
    set("models.r.sensors={place: {type: position, link: torso}, imu: {type: orientation, link: "
        "torso}, gyro: {type: spin, link: torso}, log: {type: velocity, link: torso}}");
  }

  // Where the body is on the ground is hidden, as in Gymnasium.
  const Simulation bare(document, host().catalogue);
  const std::vector<std::string> hidden{task.forward, "angle.slider2", "y.place"};
  for (const char* pattern :
       {"r.angle.*", "r.rate.*", "r.*.place", "r.*.imu", "r.*.gyro", "r.*.log"}) {
    for (const std::size_t channel : bare.channels().matching(pattern, Role::sensor)) {
      const std::string& name = bare.channels()[channel].own.name;
      if (std::ranges::count(hidden, name) == 0) posed.sensors.push_back(name);
    }
  }
  const std::size_t motors = bare.channels().matching("*", Role::actuator).size();
  const std::vector<std::size_t> angles = bare.channels().matching("r.angle.*");
  for (const std::size_t channel : std::span(angles).last(motors)) {
    set(fmt::format("draw.models.r.joints.{0}={{uniform: [-{1}, {1}]}}",
                    bare.channels()[channel].own.name.substr(6), task.reset_noise));
  }

  const double rate = bare.scene().world.rate / task.steps_per_action;
  set(fmt::format("duration={}", episode_actions / rate));
  set(fmt::format("models.r.controller={{type: mlp, rate: {}, normalise: {}, sensors: [{}]}}", rate,
                  task.normalise, fmt::join(posed.sensors, ", ")));
  set("measures.effort={of: r.target.*, reduce: rms}");
  posed.text = fmt::format("{} {} {} {} {} {} 0 {}\n", task.steps_per_action, episode_actions,
                           task.forward_weight, task.control_cost, task.bonus, task.reset_noise,
                           task.healthy.size());
  for (int i = 0; const auto& [channel, least, most] : task.healthy) {
    set(fmt::format("measures.health_{}={{of: r.{}, cutoff: {{min: {}, max: {}}}}}", i++, channel,
                    least, most));
    posed.text += fmt::format("{} {} {}\n", channel, least, most);
  }
  set("evolve.genes={models.r.controller.weights: auto}");
  set(
      fmt::format("evolve.optimizer={{type: ars, population: {}, top: {}, spread: {}, step: {}, "
                  "generations: 1e6}}",
                  2 * task.pairs, 1.0 * task.top / task.pairs, task.spread / weights_range,
                  task.step / weights_range));
  const auto rewarded = [&](double bonus) {
    return with_setting(
        document, fmt::format("evolve.fitness={} * ({} * r.{} + time * ({} - {} * effort^2))", rate,
                              task.forward_weight, task.forward, bonus,
                              task.control_cost * static_cast<double>(motors)));
  };
  posed.shaped = rewarded(0);
  posed.whole = rewarded(task.bonus);
  return posed;
}

struct Trained {
  double cpu = 0;
  double simulated = 0;
  double reached = -unlimited;
  Candidate best{};
};

/// Every fifth generation the centre is tried on four draws, off the clock, as the peer's is.
Trained train(const Posed& posed, int seed, double goal, double patience) {
  Trained trained;
  std::optional<Evolution> evolution;
  trained.cpu =
      timed(1, [&] { evolution.emplace(posed.shaped.with("seed", seed), host().catalogue); }).cpu;
  if (evolution->scorer().objection()) throw Error(*evolution->scorer().objection());
  Scorer judge(posed.whole, host().catalogue);
  while (trained.reached < goal && trained.cpu < patience) {
    trained.cpu += timed(1, [&] {
                     for (int i = 0; i < 5; ++i) evolution->next_generation();
                   }).cpu;
    const Candidate centre = evolution->completed({evolution->scene().evolve.optimizer->centre()});
    double score = 0;
    timed(1, [&] { score = judge.score({&centre, 1}, Scorer::In::lanes, 1, {-4, 4})[0].fitness; });
    if (score > trained.reached) std::tie(trained.reached, trained.best) = std::tie(score, centre);
  }
  trained.simulated = evolution->simulated_seconds();
  return trained;
}

/// What the peer prints; nothing if it was not built.
std::vector<double> ask_peer(std::vector<std::string> words, const std::string& task) {
  words.insert(words.begin(), program_folder() / "mujoco_policy");
  if (!fs::exists(words[0])) return {};
  const ScratchFolder scratch;
  write_file(scratch.path / "in", task);
  if (!call(words, scratch.path / "in", scratch.path / "out"))
    throw Error("MuJoCo could not run " + words[1]);
  std::ifstream out(scratch.path / "out");
  return {std::istream_iterator<double>(out), {}};
}

/// The mean return in MuJoCo of a scene's controllers, by way of their C.
std::optional<double> replayed(const Value& document, const fs::path& model,
                               const std::string& task) {
  const ScratchFolder scratch;
  const fs::path library = scratch.path / "policy.so";
  export_c(document, scratch.path / "policy.c", host());
  if (!call({"cc", "-O2", "-shared", "-fPIC", scratch.path / "policy.c", "-lm", "-o", library},
            "/dev/null", scratch.path / "log"))
    throw Error("the exported policy does not compile");
  const std::vector<double> answer = ask_peer({model, library}, task);
  return answer.empty() ? std::nullopt : std::optional(answer[0]);
}

struct FiveSeeds {
  std::vector<double> seconds{};
  double speed = 0;  ///< Simulated seconds for each CPU second.

  [[nodiscard]] std::string text() const {
    return fmt::format("{}{:.3g} s", median(seconds) >= longest_training ? "over " : "",
                       median(seconds));
  }
};

/// A seed is given up once it is slower than three others, since it cannot then change the median.
FiveSeeds five_seeds(const std::function<std::vector<double>(int seed, double patience)>& run) {
  FiveSeeds all;
  double cpu = 0;
  for (int seed = 1; seed <= 5; ++seed) {
    std::ranges::sort(all.seconds);
    const std::vector<double> spent = run(seed, seed > 3 ? all.seconds[2] : longest_training);
    if (spent.empty()) return {};
    all.seconds.push_back(spent[0]);
    cpu += spent[0];
    all.speed += spent[1];
  }
  all.speed /= cpu;
  return all;
}

bool wanted(const Task& task) {
  const char* only = std::getenv("WRIGGLE_TASKS");
  return only == nullptr || std::string_view(only).find(task.name) != std::string_view::npos;
}

void race(const Task& task, double goal, const fs::path& folder) {
  if (!wanted(task)) return;
  const Posed posed = pose(task, folder);
  const FiveSeeds ours = five_seeds([&](int seed, double patience) {
    const Trained trained = train(posed, seed, goal, patience);
    return std::vector{trained.cpu, trained.simulated};
  });
  const FiveSeeds theirs = five_seeds([&](int seed, double patience) {
    return ask_peer({posed.model},
                    fmt::format("{}{} {} {} {} {} {:d} {} {} {} {}\n", posed.text, seed, task.pairs,
                                task.top, task.spread, task.step, task.normalise, goal, patience,
                                posed.sensors.size(), fmt::join(posed.sensors, " ")));
  });
  const std::string what = fmt::format("{} to a return of {:g}", task.name, goal);
  if (theirs.seconds.empty()) return report(what, ours.text() + "; no peer");
  report(what,
         fmt::format("**{:.3g}×** MuJoCo ({} against {})",
                     median(theirs.seconds) / median(ours.seconds), ours.text(), theirs.text()));
  report_ratio("The speed of those searches", ours.speed, PeerResult{theirs.speed, 0, "MuJoCo"});
}

std::optional<fs::path> gymnasium_models() {
  if (const char* folder = std::getenv("WRIGGLE_GYMNASIUM_MODELS")) return folder;
  report("Gymnasium's models", "not here; `WRIGGLE_GYMNASIUM_MODELS` names their folder");
  return {};
}

/// In single runs, on 20 draws that no search has seen.
double mean_of(const char* metric, const Value& document) {
  double sum = 0;
  for (int trial = -1020; trial < -1000; ++trial) {
    Simulation run(document, host().catalogue, {.trial = trial});
    run.run_to_end();
    sum += run.read(metric) / 20;
  }
  return sum;
}

void walk_over_rocks(const std::string& name, const Value& document, const fs::path& peer_model) {
  const ScratchFolder folder;
  Value result;
  const Timing spent = timed(1, [&] { result = evolve(document, {folder.path}, host()); });
  const Value& unseen = result["best"]["held_out"];
  report(name + " learns to cross rocks",
         fmt::format("{:.0f} CPU s; it falls in {} of {} unseen draws", spent.cpu,
                     unseen["falls"].number(), unseen["draws"].number()));
  const Value best = load_document(folder.path);
  report("Its speed on them; in Bullet",
         fmt::format("{:.2f} m/s; {:.2f} m/s", mean_of("speed", best),
                     mean_of("speed", patched(best, "world.engine", "bullet"))));
  const Value level = with_setting(best, "models.ground.rocks=null");
  const auto there =
      replayed(level, peer_model, "5 300 1 0 0 0.01 240 2 roll.imu -0.8 0.8 pitch.imu -0.8 0.8");
  report("Over 6 s from rest on level ground; in MuJoCo, from its C",
         fmt::format("{:.2f} m/s; {}", mean_of("dog.advance", level) / 6,
                     there ? fmt::format("{:.2f} m/s", *there / 300) : "no peer"));
}

}  // namespace

void ars() {
  const std::optional<fs::path> folder = gymnasium_models();
  if (!folder) return;
  race(hopper, 3000, *folder);
  race(cheetah, 3000, *folder);
  race(swimmer, 300, *folder);
}

void harder_tasks() {
  const std::optional<fs::path> folder = gymnasium_models();
  if (!folder) return;
  for (const Task* task : {&walker, &ant, &humanoid}) {
    if (!wanted(*task)) continue;
    const Posed posed = pose(*task, *folder);
    const Trained trained = train(posed, 1, unlimited, longest_training);
    Scorer judge(posed.whole, host().catalogue);
    const double here =
        judge.score({&trained.best, 1}, Scorer::In::single_runs, 1, {-20, 10})[0].fitness;
    const auto there =
        replayed(judge.genes().applied(posed.whole, trained.best.genes), posed.model, posed.text);
    report(fmt::format("{} after two CPU minutes: its return here; in MuJoCo", task->name),
           fmt::format("{:.0f}; {}", here, there ? fmt::format("{:.0f}", *there) : "no peer"));
  }
}

// With a scale of 0 the motion, and so the cost of the physics, stays the same.
void mlp() {
  const std::vector<std::string> level{"models.ground=null", "models.ground.type=plane",
                                       "channels=null", "draw=null", "evolve.genes=null"};
  const auto with = [&](std::vector<std::string> more) {
    more.insert(more.begin(), level.begin(), level.end());
    return scene("robot/train.yaml", more);
  };
  const Value bare = with({"models.dog.controllers.net=null",
                           "evolve.genes={models.dog.controllers.trot.coupling: [9, 11]}"});
  const Value large =
      with({"models.dog.controllers.net.hidden=[61]", "models.dog.controllers.net.scale=0",
            "evolve.genes={models.dog.controllers.net.weights: auto}"});
  report(fmt::format("Cost of an `mlp` of {} weights at 50 Hz to the dog on a plane, in lanes",
                     Scorer(large, host().catalogue).genes().start().size()),
         fmt::format("{:+.0f}%", 100 * (cost_ratio(bare, large, 32) - 1)));
}

void rocks() {
  const Value dog = scene("robot/train.yaml");
  const char* urdf = std::getenv("WRIGGLE_GO1_URDF");
  const char* mjcf = std::getenv("WRIGGLE_GO1_MJCF");
  if (urdf == nullptr || mjcf == nullptr)
    return walk_over_rocks("The dog", dog, source_folder() / "bench/peers/dog.xml");
  const ScratchFolder scratch;
  write_file(scratch.path / "go1.xml", go1_peer(mjcf));
  // Its file has the right legs first.
  const Value go1 =
      patched(as_go1(dog, urdf), "variables.splay", -dog["variables"]["splay"].number());
  walk_over_rocks("Unitree's Go1", go1, scratch.path / "go1.xml");
}

}  // namespace wriggle::bench
