#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include "bench/harness.h"
#include "runner/files.h"
#include "runner/jobs/plan.h"
#include "runner/jobs/run.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {

// The height field is moved to lie under it.
std::string rover_peer_on(const Value& hills) {
  const Simulation simulation(hills, host().catalogue);
  const HeightField& field = *simulation.world().find("ground")->info().parts[0].shape.field;
  const Vec3 start = simulation.world().find("rover")->pose().position + Vec3{0, 0, 0.1};
  std::vector<float> heights;
  for (int row = field.rows - 1; row >= 0; --row) {
    for (int column = 0; column < field.columns; ++column) {
      heights.push_back(field.heights[field.index(column, row)]);
    }
  }
  return fmt::format(
      "<mujoco><include file='{}'/><asset><hfield name='h' nrow='{}' ncol='{}' size='{} {} {} 1' "
      "elevation='{}'/></asset>"
      "<worldbody><geom type='hfield' hfield='h' pos='{} {} {}' "
      "conaffinity='1'/></worldbody></mujoco>",
      (source_folder() / "bench/peers/rover.xml").string(), field.rows, field.columns,
      field.size().x / 2, field.size().y / 2, field.size().z, fmt::join(heights, " "), -start.x,
      -start.y, field.lowest - start.z);
}

namespace {

void against_mujoco(double cell) {
  const Value hills = scene("rover/hills.yaml", {"models.rover.drive=wheels", "duration=30",
                                                 fmt::format("models.ground.cell={}", cell)});
  const ScratchFolder scratch;
  write_file(scratch.path / "hills.xml", rover_peer_on(hills));
  const auto peer = mujoco(scratch.path / "hills.xml", controls_of(hills));
  report_ratio(fmt::format("The rover on hills with cells of {} m, against `rover.xml`", cell),
               rollout_speed(hills), peer);
  if (!peer) return;
  report("How far it gets here and there",
         fmt::format("{:.1f} m and {:.1f} m",
                     run(hills, {}, host())["metrics"]["rover.distance"].number(), peer->distance));
}

void large_terrain() {
  const Value large = scene("rover/hills.yaml", {"models.ground.size=409.5"});
  const double seconds = timed(1, [&] { Simulation(large, host().catalogue); }).cpu;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  report("Making 4,096² cells; the peak memory so far",
         fmt::format("{:.1f} s; {} MB", seconds, usage.ru_maxrss / 1024));
  const double speed = rollout_speed(large);
  report("Speed on them, against 241 by 161",
         fmt::format("{:.2f}×", speed / rollout_speed(scene("rover/hills.yaml"))));
}

void on_sand() {
  const auto driving_for = [](double seconds) {
    return scene("rover/sand.yaml",
                 {"models.ground.size=[240, 6]", "models.ground.slope=0", "models.ground.cell=0.5",
                  "models.rover.controller.value=0.5", fmt::format("duration={}", seconds)});
  };
  const double speed = rollout_speed(driving_for(20));
  report("The rover on sand; the cost of ten times the distance",
         fmt::format("{:.0f}× real time; {:.1f}×", speed,
                     10 * speed / rollout_speed(driving_for(200))));
}

}  // namespace

void rover() {
  large_terrain();
  on_sand();
  for (const double cell : {0.1, 0.5}) against_mujoco(cell);
  report("The rover on soft ground of balls",
         fmt::format("{:.0f}× real time", rollout_speed(scene("rover/soft_ground.yaml"))));
  report("Tracks on steps",
         fmt::format("{:.0f}× real time",
                     rollout_speed(scene("rover/steps.yaml", {"models.wheels=null"}))));
}

// Starts and goals are drawn anywhere, 10 to 20 m apart, and no rock or crater is put on them.
void traverses() {
  constexpr int count = 100;
  Random random;
  int corridors = 0;
  int by_geometry = 0;
  int solved = 0;
  int upright = 0;
  int drivable = 0;
  for (int i = 0; i < count; ++i) {
    const auto draw = [&] { return Vec3{random.uniform(-13, 13), random.uniform(-13, 13), 0}; };
    const Vec3 start = draw();
    Vec3 goal = draw();
    while (norm(goal - start) < 10 || norm(goal - start) > 20) goal = draw();
    std::vector<std::string> settings{
        fmt::format("models.ground.seed={}", 1 + i / 10),
        fmt::format("models.ground.clear=[[{}, {}, 1], [{}, {}, 1]]", start.x, start.y, goal.x,
                    goal.y),
        fmt::format("models.rover.position=[{}, {}, 0]", start.x, start.y),
        fmt::format("models.rover.heading={}", random.uniform(-pi, pi)),
        fmt::format("plan.goal.point=[{}, {}, 0]", goal.x, goal.y)};
    const ScratchFolder folder;
    const Value result = plan(scene("rover/rough.yaml", settings), {folder.path / "full"}, host());
    if (!result["attempts"]) continue;
    ++corridors;
    if (result["solved"].number() != 0) {
      ++solved;
      ++drivable;
      const Value& metrics = result["metrics"];
      upright += metrics["rover.max_tilt"].number() < 0.7 &&
                 std::hypot(metrics["rover.x"].number() - goal.x,
                            metrics["rover.y"].number() - goal.y) < 0.5;
      if (result["attempts"].number() == 1) {
        ++by_geometry;
        continue;
      }
    } else {
      settings.emplace_back("plan.planner={type: channel, attempts: 40, rounds: 40}");
      drivable +=
          plan(scene("rover/rough.yaml", settings), {folder.path / "long"}, host())["solved"]
              .number() != 0;
    }
    // Geometry alone drives its first corridor however much it slips, and with more patience.
    settings.emplace_back("plan.planner={type: channel, attempts: 1, max_slip: 1, patience: 30}");
    by_geometry +=
        plan(scene("rover/rough.yaml", settings), {folder.path / "once"}, host())["solved"]
            .number() != 0;
  }
  report(fmt::format("Of {} pairs, those with a corridor by geometry", count),
         std::to_string(corridors));
  report("Of those, the first corridor arrives", std::to_string(by_geometry));
  report("Solved by `channel`, or else by its far longer search", std::to_string(drivable));
  report("Solved by `channel`; of those, arriving upright", fmt::format("{}; {}", solved, upright));
}

}  // namespace wriggle::bench
