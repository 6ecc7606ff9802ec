#include <fmt/format.h>
#include <sys/resource.h>

#include "bench/harness.h"
#include "runner/files.h"
#include "runner/jobs/evolve.h"

namespace wriggle::bench {
namespace {

/// The whole job, from reading the scene to writing the champion.
Timing evolution(const Value& document, int threads, double* simulated = nullptr) {
  const ScratchFolder folder;
  return timed(threads, [&] {
    const Value result = evolve(document, {folder.path}, host());
    if (simulated != nullptr) *simulated = result["simulated_seconds"].number();
  });
}

}  // namespace

void snake() {
  const std::string net = "snake/evolve_net.yaml";
  const auto swimmer = mujoco("swimmer.xml", controls_of(scene("snake/wave.yaml")));
  double simulated = 0;
  const double spent = evolution(scene(net), 1, &simulated).cpu;
  report_ratio("Evolving the snake's net, end to end, against `swimmer.xml`", simulated / spent,
               swimmer);
  report_ratio("One snake in a single run, against `swimmer.xml`",
               rollout_speed(scene("snake/wave.yaml")), swimmer);

  const Value large =
      scene(net, {"evolve.optimizer.population=1024", "evolve.optimizer.generations=100"});
  const double alone = evolution(large, 1).wall;
  report("Two threads against one, population 1,024",
         fmt::format("{:.2f}×", alone / evolution(large, 2).wall));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  report("Peak memory of all that", fmt::format("{} MB", usage.ru_maxrss / 1024));

  const std::string wave = "snake/evolve_wave.yaml";
  const std::string fixed_body = "evolve.genes.models.snake.links=null";
  report("Cost of 80 links against 8, in lanes under `serpenoid`",
         fmt::format("{:.1f}×", cost_ratio(scene(wave, {fixed_body}),
                                           scene(wave, {fixed_body, "models.snake.links=80"}))));

  const std::string measures =
      "measures={a: {of: snake.rate.0, reduce: rms}, b: {of: snake.rate.6, reduce: rms}, c: {of: "
      "snake.angle.0, reduce: max},"
      " d: {of: snake.angle.3, reduce: min}, e: {of: snake.load.3, reduce: mean, abs: true}, f: "
      "{of: snake.y, reduce: rms},"
      " g: {of: snake.speed, reduce: max}, h: {of: snake.load.1, reduce: integral}, i: {of: "
      "snake.advance, reduce: mean},"
      " j: {of: snake.rate.3, reduce: final}}";
  report("Cost of ten measures, in lanes under `recurrent_net`",
         fmt::format("{:+.0f}%", 100 * (cost_ratio(scene(net), scene(net, {measures})) - 1)));
  report(
      "The same under `serpenoid`",
      fmt::format(
          "{:+.0f}%",
          100 * (cost_ratio(scene(wave, {fixed_body}), scene(wave, {fixed_body, measures})) - 1)));
}

}  // namespace wriggle::bench
