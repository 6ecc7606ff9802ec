#include <fmt/format.h>

#include "bench/harness.h"
#include "models/hydrostat/settings.h"
#include "plugins/capabilities/forward.h"
#include "runner/error.h"
#include "runner/files.h"
#include "runner/jobs/plan.h"
#include "runner/simulation/simulation.h"

namespace wriggle::bench {
namespace {

using hydrostat::Settings;
using hydrostat::Spring;

constexpr double rate = 240;

/// The same masses and springs as sliding bodies and tendons. MuJoCo has nothing that would keep a
/// cell's volume, and is spared contacts.
std::string lattice_xml(const Settings& s, int sub_steps) {
  const hydrostat::Lattice l = s.lattice();
  std::string bodies;
  std::string tendons;
  std::string motors;
  for (int i = 0; i < (s.segments + 1) * l.ring; ++i) {
    const Vec3 p = s.place(i / l.ring, i % l.ring);
    const double mass = s.node_mass(i / l.ring);
    bodies += fmt::format(R"(<body pos="{} {} {}"><site name="n{}"/>)", p.x, p.y, p.z, i);
    bodies += fmt::format(R"(<inertial pos="0 0 0" mass="{}" diaginertia="1 1 1"/>)", mass);
    for (int axis = 0; axis < s.dimensions && i >= l.ring; ++axis) {
      bodies += fmt::format(R"(<joint type="slide" axis="{:d} {:d} {:d}" damping="{}"/>)",
                            axis == 0, axis == 1, axis == 2, s.drag * mass);
    }
    bodies += "</body>\n";
  }
  for (int cell = 0, number = 0; cell < s.segments; ++cell) {
    for (const Spring& spring : l.springs) {
      const double k = s.stiffness_of(cell, spring);
      tendons += fmt::format(
          R"(<spatial name="t{}" stiffness="{}" damping="{}"><site site="n{}"/><site site="n{}"/></spatial>)",
          number, k, k * s.relaxation(), cell * l.ring + spring.from, cell * l.ring + spring.to);
      if (spring.muscle >= 0) {
        motors += fmt::format(R"(<motor tendon="t{}" gear="{}"/>)", number,
                              -k * s.contraction * s.natural_length(cell, spring));
      }
      ++number;
    }
  }
  return fmt::format(R"(<mujoco><option timestep="{}" gravity="0 0 0" jacobian="sparse">)"
                     R"(<flag constraint="disable" eulerdamp="disable"/></option>)"
                     "<worldbody>{}</worldbody><tendon>{}</tendon><actuator>{}</actuator></mujoco>",
                     1 / rate / sub_steps, bodies, tendons, motors);
}

std::optional<PeerResult> lattice_in_mujoco(const Settings& s, const std::vector<double>& commands,
                                            int sub_steps) {
  const hydrostat::Lattice l = s.lattice();
  std::vector<double> controls;
  for (std::size_t step = 0; step < commands.size(); step += s.segments * l.muscles) {
    for (int i = 0; i < sub_steps * s.segments; ++i) {
      for (const Spring& spring : l.springs) {
        if (spring.muscle < 0) continue;
        controls.push_back(commands[step + i % s.segments * l.muscles + spring.muscle]);
      }
    }
  }
  const ScratchFolder scratch;
  write_file(scratch.path / "lattice.xml", lattice_xml(s, sub_steps));
  return mujoco(scratch.path / "lattice.xml", controls);
}

Value waving(const Settings& s, double duration) {
  return scene(
      "hydrostat/push.yaml",
      {"models.floor=null", "models.box=null", "world.gravity=[0, 0, 0]",
       fmt::format("duration={}", duration),
       fmt::format("models.arm={{type: hydrostat, dimensions: {}, segments: {}, length: {}, "
                   "controller: {{type: serpenoid, amplitude: 0.3}}}}",
                   s.dimensions, s.segments, s.length)});
}

/// Without the pressure MuJoCo's lattice is softer, so it is also given its own longest step.
void compare(const std::string& what, const Settings& s, double speed) {
  const std::vector<double> commands = controls_of(waving(s, 0.5));
  const auto ours = static_cast<int>(std::ceil(1 / rate / s.stable_step()));
  report_ratio(fmt::format("{}, both at {} sub-steps", what, ours), speed,
               lattice_in_mujoco(s, commands, ours));
  for (int sub_steps = 1; sub_steps < ours; ++sub_steps) {
    try {
      report_ratio(fmt::format("The same, with MuJoCo at its fewest, {}", sub_steps), speed,
                   lattice_in_mujoco(s, commands, sub_steps));
      break;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it diverged, so try more
    }
  }
}

double speed_in_lanes(const Settings& s) {
  const Simulation simulation(waving(s, 0), host().catalogue);
  const auto fork =
      dynamic_cast<const Forkable&>(*simulation.scene().models[0].plugin).fork(1 / rate);
  std::vector<Lanes> commands(s.segments * s.lattice().muscles);
  Random random;
  constexpr int moves = 1000;
  constexpr int steps = 120;
  const Timing timing = timed(1, [&] {
    for (int move = 0; move < moves; ++move) {
      for (Lanes& command : commands) {
        for (float& value : command) value = static_cast<float>(random.uniform(-0.3, 0.3));
      }
      for (int step = 0; step < steps; ++step) fork->step(commands);
    }
  });
  return lane_count * moves * steps / rate / timing.cpu;
}

void roadmap_queries() {
  const ScratchFolder scratch;
  const std::string trials = "hydrostat/_trials.yaml";
  plan(scene(trials, {"plan.planner={type: forward_prm}"}), {scratch.path / "map"}, host());
  int count = 0;
  const auto measure = [&](const std::string& name, std::vector<std::string> settings) {
    double seconds = 0;
    settings.emplace_back();
    for (int seed = 1; seed <= 40; ++seed) {
      settings.back() = fmt::format("seed={}", seed);
      const Value document = scene(name, settings);
      seconds +=
          timed(1, [&] { plan(document, {scratch.path / std::to_string(++count)}, host()); }).cpu;
    }
    return seconds;
  };
  const double query =
      measure(trials, {fmt::format("plan.planner={{type: forward_prm, roadmap: '{}'}}",
                                   (scratch.path / "map/roadmap.txt").string())});
  report("A query of a stored roadmap, against `minima_filling` afresh",
         fmt::format("**{:.2g}×**", measure(trials, {}) / query));
  report("The same, against the paper's method afresh",
         fmt::format("**{:.2g}×**", measure("hydrostat/paper.yaml", {}) / query));
}

}  // namespace

void hydrostats() {
  Settings solid;
  solid.dimensions = 3;
  solid.segments = 20;
  const double speed = rollout_speed(waving(solid, 5));
  compare("The 3D arm of 20 segments in a single run", solid, speed);
  compare("The 2D arm in lanes", {}, speed_in_lanes({}));

  solid.segments = 200;
  solid.length = 10;
  report("Cost of 200 segments against 20 of the same size",
         fmt::format("{:.1f}×", speed / rollout_speed(waving(solid, 5))));
  roadmap_queries();
}

}  // namespace wriggle::bench
