#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/files.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {
namespace {

/// m; the furthest that the ends of two neighbouring links ever are from each other.
double widest_gap(const Value& document) {
  Simulation simulation(document, host().catalogue);
  std::vector<const Body*> links;
  while (const Body* link = simulation.world().find("snake." + std::to_string(links.size())))
    links.push_back(link);
  const Vec3 end{links[0]->info().parts[0].shape.length / 2, 0, 0};
  double widest = 0;
  for (; !simulation.finished(); simulation.step()) {
    for (std::size_t i = 1; i < links.size(); ++i)
      widest = std::max(widest, norm(links[i]->pose() * end - links[i - 1]->pose() * -end));
  }
  return widest;
}

}  // namespace

// Ours has pitch joints and self-collision; the peer's has neither.
void contact_snake() {
  const Value flat = scene("snake/undulation.yaml");
  const double speed = rollout_speed(flat);
  report_ratio("The 3D snake on a plane, against `snake_on_plane.xml`", speed,
               mujoco("snake_on_plane.xml", controls_of(flat)));

  const Value longer = scene("snake/undulation.yaml", {"models.snake.links=80"});
  report("Cost of 80 links against 8", fmt::format("{:.1f}×", speed / rollout_speed(longer)));
  report("Widest gap in a joint of those", fmt::format("{:.0e} m", widest_gap(longer)));
}

}  // namespace wriggle::bench
