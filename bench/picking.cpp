#include <fmt/format.h>

#include <cstdlib>

#include "bench/harness.h"
#include "runner/document/document.h"
#include "runner/document/path.h"
#include "runner/files.h"
#include "runner/jobs/plan.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {
namespace {

constexpr double table_top = 0.1;
constexpr double shelf_top = 0.35;

/// Settings for `robot/pick.yaml` that put a Panda in its arm's place.
std::vector<std::string> with_panda(const std::filesystem::path& urdf) {
  return {
      fmt::format("models.arm={{type: robot, file: '{}', srdf: '{}', position: [0, 0, 0.001], "
                  "joints: {{panda_joint2: -0.785, panda_joint4: -2.356, panda_joint6: 1.571, "
                  "panda_joint7: 0.785}}}}",
                  urdf.string(), (urdf.parent_path() / "../config/panda.srdf").string()),
      fmt::format("models.table={{type: box, size: [0.4, 0.7, {}], position: [0.55, -0.15, {}]}}",
                  table_top, table_top / 2),
      fmt::format("models.board.position=[0.1, 0.7, {}]", shelf_top - 0.01)};
}

double miss_in(const char* engine, const Value& planned, const Vec3& place) {
  Simulation simulation(patched(planned, "world.engine", engine), host().catalogue);
  simulation.run_to_end();
  return norm(Vec3{simulation.read("can.x"), simulation.read("can.y"), simulation.read("can.z")} -
              place);
}

}  // namespace

// Boxes and cylinders take turns, as do the ways from the table to the shelf and back.
void picking() {
  const char* urdf = std::getenv("WRIGGLE_ARM_URDF");
  if (urdf == nullptr) return report("The Panda", "Not measured");
  constexpr int count = 100;
  Random random;
  int placed = 0;
  int placed_in_bullet = 0;
  double seconds = 0;
  for (int i = 0; i < count; ++i) {
    const double width = random.uniform(0.025, 0.06);
    const double height = random.uniform(0.06, 0.14);
    const std::string shape =
        i % 2 == 0
            ? fmt::format("box, size: [{}, {}, {}]", width, random.uniform(0.03, 0.1), height)
            : fmt::format("cylinder, radius: {}, length: {}", width / 2, height);
    Vec3 from{random.uniform(0.42, 0.62), random.uniform(-0.35, 0.1), table_top + height / 2};
    Vec3 to{random.uniform(-0.05, 0.25), random.uniform(0.61, 0.68), shelf_top + height / 2};
    if (i % 4 >= 2) std::swap(from, to);

    std::vector<std::string> settings = with_panda(urdf);
    settings.push_back(
        fmt::format("models.can={{type: {}, mass: {}, position: [{}, {}, {}], heading: {}}}", shape,
                    random.uniform(0.05, 0.5), from.x, from.y, from.z, random.uniform(-pi, pi)));
    settings.push_back(fmt::format(
        "plan.goals=[{{pick: can, link: panda_hand}}, {{place: can, point: [{}, {}, {}]}}]", to.x,
        to.y, to.z));
    const ScratchFolder folder;
    Value result;
    seconds += timed(1, [&] {
                 result = plan(scene("robot/pick.yaml", settings), {folder.path / "out"}, host());
               }).cpu;
    if (result["solved"].number() == 0) {
      fmt::print(stderr, "{}: {}\n", i, result["reason"].text());
      continue;
    }
    const Value planned = load_document(result["scene"].text());
    if (miss_in("native", planned, to) > 0.01) continue;
    ++placed;
    placed_in_bullet += miss_in("bullet", planned, to) <= 0.01;
  }
  report(fmt::format("Of {} things, those placed within 1 cm", count), std::to_string(placed));
  report("Of those plans, the ones that do so in Bullet too", std::to_string(placed_in_bullet));
  report("CPU time of a plan, with its runs in both engines",
         fmt::format("{:.2f} s", seconds / count));
}

}  // namespace wriggle::bench
