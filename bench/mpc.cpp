#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {

void mpc() {
  // These are the scene's own.
  constexpr double rate = 20;
  constexpr double horizon = 0.4;
  constexpr double rollouts = 64;
  const double ours = rollout_speed(scene("live/dog.yaml", {"duration=4"})) * rate * rollouts;
  const auto peer = mujoco(
      "dog.xml",
      controls_of(scene("live/dog.yaml", {"duration=0.4", "models.target.controller=null"})));
  report("The dog's rollouts of 0.4 s, with their costs",
         peer ? fmt::format("**{:.3g}×** {} ({:.0f} against {:.0f} a second)",
                            ours * horizon / peer->speed, peer->name, ours, peer->speed / horizon)
              : fmt::format("{:.0f} a second; no peer", ours));

  for (const std::string engine : {"native", "bullet"}) {
    int reached = 0;
    const Timing chasing = timed(2, [&] {
      for (int seed = 1; seed <= 20; ++seed) {
        Simulation run(scene("live/dog.yaml", {"world.engine=" + engine}).with("seed", seed),
                       host().catalogue);
        run.run_to_end();
        reached += run.read("nearest") < 0.2 && run.read("tilt") < 0.5 ? 1 : 0;
      }
    });
    report(fmt::format("`{}`: of 20 targets, those that the dog reaches upright", engine),
           fmt::format("{}, at {:.1f}× real time", reached, 200 / chasing.wall));
    Simulation hunt(scene("live/octopus.yaml", {"world.engine=" + engine}), host().catalogue);
    const Timing hunting = timed(2, [&] { hunt.run_to_end(); });
    report(fmt::format("`{}`: the most that the octopus's tip is from the fish's lure", engine),
           fmt::format("{:.1f} cm, at {:.1f}× real time", 10 * hunt.read("miss"),
                       hunt.time() / hunting.wall));
  }
}

}  // namespace wriggle::bench
