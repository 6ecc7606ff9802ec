// Whole searches over bodies in contact, from reading the scene to the audited champion. MuJoCo
// replays one gait, and so is spared the controllers, the optimizer and the finalists' runs.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <numeric>

#include "bench/harness.h"
#include "runner/document/document.h"
#include "runner/files.h"
#include "runner/jobs/evolve.h"
#include "runner/jobs/run.h"

namespace wriggle::bench {
namespace {

namespace fs = std::filesystem;

/// The optimizer's own defaults: 100 generations of about 100.
const std::string budget = "evolve.optimizer={type: ga, population: 96, generations: 100}";

double search_speed(const Value& document) {
  const ScratchFolder folder;
  double simulated = 0;
  const Timing spent = timed(1, [&] {
    const Value result = evolve(with_setting(document, budget), {folder.path}, host());
    if (result["lanes"].number() == 0) throw Error("the search did not run in lanes");
    simulated = result["simulated_seconds"].number();
  });
  return simulated / spent.cpu;
}

std::vector<double> ranks_of(const std::vector<Score>& scores) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return scores[i].fitness; });
  std::vector<double> ranks(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) ranks[order[i]] = static_cast<double>(i);
  return ranks;
}

/// Spearman's, between lanes and single runs, over 128 random genomes.
double rank_correlation(const Value& document) {
  Scorer scorer(document, host().catalogue);
  const std::vector<Candidate> batch = scorer.random_candidates(128, {});
  const std::vector<double> a = ranks_of(scorer.score(batch, Scorer::In::lanes));
  const std::vector<double> b = ranks_of(scorer.score(batch, Scorer::In::single_runs));
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) squares += (a[i] - b[i]) * (a[i] - b[i]);
  return 1 - 6 * squares / (128.0 * (128 * 128 - 1));
}

std::optional<PeerResult> compare(const std::string& name, const Value& document,
                                  const fs::path& peer_model) {
  auto peer = mujoco(peer_model, controls_of(document));
  report_ratio("Evolving " + name, search_speed(document), peer);
  report_ratio("The same, in one single run", rollout_speed(document), peer);
  report("Rank correlation of lanes and single runs",
         fmt::format("{:.3f}", rank_correlation(document)));
  return peer;
}

void report_trot(const Value& document) {
  const ScratchFolder folder;
  Value result;
  const Timing spent = timed(1, [&] { result = evolve(document, {folder.path}, host()); });
  double slowest = unlimited;
  for (int trial = 100; trial < 120; ++trial) {
    Simulation run(load_document(folder.path / "best.yaml"), host().catalogue, {.trial = trial});
    run.run_to_end();
    slowest = std::min(slowest, run.cut_off() ? 0 : run.read("speed"));
  }
  report("Its trot by `trot.yaml`: the slowest of 20 fresh draws of friction",
         fmt::format("{:.2f} m/s after {:.1f} CPU s; {}", slowest, spent.cpu,
                     result["audit"]["trusted"].number() != 0 ? "trusted" : "not trusted"));
}

/// With no cut-off, a dog that has fallen thrashes on for the rest of its ten seconds.
void compare_dog(const std::string& name, const Value& trot, const fs::path& peer_model) {
  Value plain = trot;
  for (const char* setting :
       {"duration=10", "draw=null", "evolve.trials=1", "measures.tilt.cutoff=null"})
    plain = with_setting(plain, setting);
  const auto peer =
      compare(name, with_setting(plain, "models.dog.self_collision=false"), peer_model);
  report_ratio("The search where it also collides with itself, as the peer does not",
               search_speed(plain), peer);
  report_ratio("The same, in one single run", rollout_speed(plain), peer);
  report_trot(trot);
}

void go1(const fs::path& urdf, const fs::path& mjcf) {
  const Value trot = as_go1(scene("robot/trot.yaml", {"models.dog.stiffness=100"}), urdf);
  const ScratchFolder scratch;
  write_file(scratch.path / "go1.xml", go1_peer(mjcf));
  compare_dog("Unitree's Go1 from its URDF, against Menagerie's", trot, scratch.path / "go1.xml");
}

}  // namespace

void lanes() {
  const auto searching = [](const std::string& name, const std::string& model,
                            const std::string& genes, std::vector<std::string> settings = {}) {
    settings.insert(settings.end(), {"expect=null", "measures=null",
                                     fmt::format("evolve={{fitness: {}.advance}}", model),
                                     "evolve.genes={" + genes + "}"});
    return scene(name, settings);
  };
  compare("the salamander's gait, against `salamander.xml`",
          searching("assembly/salamander.yaml", "salamander",
                    "models.salamander.controllers.*.frequency: [0.6, 1.6],"
                    "models.salamander.controllers.legs.amplitude: [0.1, 0.6],"
                    "models.salamander.controllers.body.amplitude: [-0.4, 0.4]"),
          "salamander.xml");

  compare_dog("a dog from its URDF, against `dog.xml`", scene("robot/trot.yaml"), "dog.xml");
  const char* urdf = std::getenv("WRIGGLE_GO1_URDF");
  const char* mjcf = std::getenv("WRIGGLE_GO1_MJCF");
  if (urdf != nullptr && mjcf != nullptr) go1(urdf, mjcf);

  const ScratchFolder scratch;
  const std::string wave =
      "models.snake.controller.amplitude: [0.2, 0.7], models.snake.controller.lag: [0.5, 1.1],"
      "models.snake.controller.frequency: [0.3, 1]";
  const Value snake = searching("snake/hills.yaml", "snake", wave);
  write_file(scratch.path / "snake.xml", snake_peer_on(snake));
  compare("the 3D snake on hills, against `snake_on_plane.xml` on them", snake,
          scratch.path / "snake.xml");

  const Value rover = searching(
      "rover/hills.yaml", "rover", "models.rover.controller.value: [0.4, 0.8]",
      {"duration=10", "models.rover.drive=wheels", "models.rover.controller=null",
       "models.rover.controller={type: constant, value: [0.6, 0.6, 0.6, 0.6, 0.6, 0.6]}"});
  write_file(scratch.path / "rover.xml", rover_peer_on(rover));
  compare("the rover on hills, against `rover.xml`", rover, scratch.path / "rover.xml");

  const auto of_length = [&](int links) {
    return searching("snake/undulation.yaml", "snake", wave,
                     {"duration=2", fmt::format("models.snake.links={}", links)});
  };
  report("Cost of a 3D snake of 80 links against 8",
         fmt::format("{:.1f}×", cost_ratio(of_length(8), of_length(80), 32)));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  report("Peak memory of all that", fmt::format("{} MB", usage.ru_maxrss / 1024));
}

// MuJoCo replays the targets that our controllers gave, and so is spared their cost.
void assembly() {
  const Value salamander = scene("assembly/salamander.yaml");
  const auto peer = mujoco("salamander.xml", controls_of(salamander));
  report_ratio("Salamander rollouts, against `salamander.xml`", rollout_speed(salamander), peer);
  if (peer) {
    report("How far it walks here and there",
           fmt::format("{:.2f} m and {:.2f} m",
                       run(salamander, {}, host())["metrics"]["salamander.distance"].number(),
                       peer->distance));
  }
}

}  // namespace wriggle::bench
