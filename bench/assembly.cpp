#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/jobs/run.h"

namespace wriggle::bench {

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
