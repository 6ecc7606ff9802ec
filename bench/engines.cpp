// The same scenes in both engines, side by side.
#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/document/document.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {

void engines() {
  for (const auto& [name, channel] : {std::pair("snake/net", "snake.distance"),
                                      {"snake/waypoints", "snake.reached"},
                                      {"snake/undulation", "snake.advance"},
                                      {"snake/sidewinding", "snake.distance"},
                                      {"snake/concertina", "snake.advance"},
                                      {"assembly/salamander", "salamander.advance"},
                                      {"assembly/swimming", "salamander.advance"},
                                      {"assembly/quadruped", "dog.advance"},
                                      {"robot/quadruped", "robot.advance"},
                                      {"rover/hills", "rover.distance"},
                                      {"rover/steps", "tracks.distance"},
                                      {"muscle/walk_distance", "biped.distance"},
                                      {"muscle/walk_spring", "biped.distance"},
                                      {"muscle/walk_cloth", "biped.distance"},
                                      {"hydrostat/push", "box.distance"}}) {
    const Value native = scene(name + std::string(".yaml"));
    const Value bullet = with_setting(native, "world.engine=bullet");
    const auto result_of = [key = channel](const Value& document) {
      Simulation simulation(document, host().catalogue);
      simulation.run_to_end();
      return simulation.read(key);
    };
    const double a = result_of(native);
    const double b = result_of(bullet);
    fmt::print("| `{}` | `{}` | {:.3g} | {:.3g} | {:.0f}% | {:.0f} | {:.0f} |\n", name, channel, a,
               b, 100 * std::min(a, b) / std::max(a, b), rollout_speed(native),
               rollout_speed(bullet));
  }
}

}  // namespace wriggle::bench
