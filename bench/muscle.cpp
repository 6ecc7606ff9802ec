#include <fmt/core.h>

#include "bench/harness.h"
#include "runner/files.h"
#include "runner/jobs/evolve.h"

namespace wriggle::bench {

void muscles() {
  const auto speed = [](const std::string& type) {
    return rollout_speed(
        scene("muscle/evolve_cloth.yaml", {"measures=null", "evolve=null", "expect=null",
                                           "duration=2", "models.biped.muscle.type=" + type}));
  };
  const double ours = speed("cloth");
  const double stock = speed("stock_cloth");
  report("The cloth biped, against Bullet's own cloth at 50 iterations",
         fmt::format("**{:.3g}×** ({:.3g} against {:.3g} s/s)", ours / stock, ours, stock));

  const ScratchFolder folder;
  const Timing timing =
      timed(2, [&] { evolve(scene("muscle/evolve_cloth.yaml"), {folder.path}, host()); });
  report("The whole cloth evolution, with its audit, on two threads",
         fmt::format("{:.0f} s; {:.0f} s of CPU", timing.wall, timing.cpu));
}

}  // namespace wriggle::bench
