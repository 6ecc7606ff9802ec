#include <fmt/format.h>

#include "bench/harness.h"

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
}

}  // namespace wriggle::bench
