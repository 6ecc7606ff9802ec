#include <fmt/format.h>

#include "bench/harness.h"
#include "runner/files.h"

namespace wriggle::bench {
namespace {

/// The sheet of `soft/drape.yaml`, with edges that do not stretch. The peer needs some actuator.
constexpr const char* flex_sheet = R"(<mujoco>
  <option timestep="0.004166666666666667" solver="CG" integrator="implicitfast"/><size memory="200M"/>
  <worldbody>
    <body pos="0 0 9"><joint name="idle"/><geom size=".01"/></body>
    <geom type="plane" size="0 0 1"/><geom type="box" size=".3 .25 .25" pos="0 0 .25" euler="0 0 17"/>
    <flexcomp name="sheet" type="grid" count="25 25 1" spacing=".041667 .041667 .04" pos="0 0 .56"
              mass=".2" radius=".0005" dim="2"><edge equality="true"/><contact selfcollide="none"/></flexcomp>
  </worldbody>
  <actuator><motor joint="idle"/></actuator>
</mujoco>)";

/// The same for a ball of 386 nodes on the floor, which MuJoCo cannot inflate.
constexpr const char* flex_ball = R"(<mujoco>
  <option timestep="0.004166666666666667" solver="CG" integrator="implicitfast"/><size memory="200M"/>
  <worldbody>
    <body pos="0 0 9"><joint name="idle"/><geom size=".01"/></body>
    <geom type="plane" size="0 0 1"/>
    <flexcomp name="ball" type="ellipsoid" count="9 9 9" spacing=".025 .025 .025" pos="0 0 .15"
              mass=".28" radius=".001" dim="2"><edge equality="true"/><contact selfcollide="none"/></flexcomp>
  </worldbody>
  <actuator><motor joint="idle"/></actuator>
</mujoco>)";

void race(const std::string& what, const Value& document, const char* peer) {
  const ScratchFolder scratch;
  write_file(scratch.path / "flex.xml", peer);
  const double ours = rollout_speed(document);
  const std::optional<PeerResult> theirs =
      mujoco(scratch.path / "flex.xml", std::vector<double>(240));
  report(what, theirs ? fmt::format("**{:.3g}×** {} ({:.2g} against {:.2g} s/s)",
                                    ours / theirs->speed, theirs->name, ours, theirs->speed)
                      : fmt::format("{:.2g} s/s; no peer", ours));
}

}  // namespace

void soft_bodies() {
  const auto drape = [](std::vector<std::string> more) {
    more.insert(more.begin(), {"duration=1", "models.sheet.self_contact=false"});
    return scene("soft/drape.yaml", more);
  };
  race("A `cloth` of 625 nodes over a table, against a flex", drape({}), flex_sheet);
  race("A `soft_body` of about 400 nodes on the floor, against a flex",
       drape({"models.table=null",
              "models.sheet={type: soft_body, pressure: 2000, position: [0, 0, 0.15]}"}),
       flex_ball);

  const auto cost = [&](const std::string& size, const std::string& cell) {
    return 1 / rollout_speed(drape({"models.table=null", "models.sheet.rest_on=floor",
                                    "models.sheet.self_contact=true", "models.sheet.size=" + size,
                                    "models.sheet.cell=" + cell}));
  };
  const double usual = cost("[1, 1]", "0.04");
  report("Cost of ten times the nodes, in cells of the same size",
         fmt::format("{:.1f}×", cost("[3.24, 3.24]", "0.04") / usual));
  report("The same in finer cells, which need more sub-steps",
         fmt::format("{:.1f}×", cost("[1, 1]", "0.01235") / usual));
}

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
