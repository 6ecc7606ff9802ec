#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/harness.h"
#include "runner/files.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {

// The ground at its start is lowered to z = 0.
std::string snake_peer_on(const Value& hills) {
  const Simulation simulation(hills, host().catalogue);
  const HeightField& field = *simulation.world().find("ground")->info().parts[0].shape.field;
  std::vector<float> north_first;
  for (int row = field.rows; row-- > 0;) {
    for (int column = 0; column < field.columns; ++column)
      north_first.push_back(field.heights[field.index(column, row)]);
  }
  const Vec3 size = field.size();
  const double lowered = field.lowest - simulation.read("snake.z") + 0.03;
  std::string model = read_file(source_folder() / "bench/peers/snake_on_plane.xml", 1U << 20U);
  const auto replace = [&](const std::string& text, const std::string& by) {
    model.replace(model.find(text), text.size(), by);
  };
  replace(R"(type="plane" size="0 0 1")",
          fmt::format(R"(type="hfield" hfield="h" pos="0 0 {}")", lowered));
  replace("<worldbody>",
          fmt::format(R"(<asset><hfield name="h" nrow="{}" ncol="{}" size="{} {} {} 1" )"
                      R"(elevation="{}"/></asset><worldbody>)",
                      field.rows, field.columns, size.x / 2, size.y / 2, size.z,
                      fmt::join(north_first, " ")));
  return model;
}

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

  const Value hills = scene("snake/hills.yaml", {"measures=null"});
  const ScratchFolder scratch;
  write_file(scratch.path / "hills.xml", snake_peer_on(hills));
  report_ratio("The 3D snake on hills, against the same peer", rollout_speed(hills),
               mujoco(scratch.path / "hills.xml", controls_of(hills)));

  const Value longer = scene("snake/undulation.yaml", {"models.snake.links=80"});
  report("Cost of 80 links against 8", fmt::format("{:.1f}×", speed / rollout_speed(longer)));
  report("Widest gap in a joint of those", fmt::format("{:.0e} m", widest_gap(longer)));
}

}  // namespace wriggle::bench
