#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::ElementsAre;

const std::string crawler = R"(
duration: 1
world: {gravity: [0, 0, 0]}
models:
  c:
    type: assembly
    links:
      body: {type: capsule, radius: 0.05, from: [0, 0, 0], to: [-0.2, 0, 0], mass: 1,
             repeat: {count: 3, offset: [-0.2, 0, 0], taper: 0.5}}
      leg: {type: capsule, radius: 0.01, from: [-0.1, 0.05, 0], to: [-0.05, 0.2, -0.1], mass: 0.1,
            repeat: {count: 3, offset: [-0.2, 0, 0]}, mirror: true}
    joints:
      spine: {parent: body, child: body}
      hip: {parent: body, child: leg, axis: [0.3, 0.2, 1]}
)";

std::vector<std::string> names(const Simulation& simulation, const std::string& pattern) {
  std::vector<std::string> found;
  for (const std::size_t i : simulation.channels().matching(pattern))
    found.push_back(simulation.channels()[i].own.name);
  return found;
}

Vec3 place(const Simulation& simulation, const std::string& body) {
  return simulation.world().find(body)->pose().position;
}

TEST(Assembly, CopiesLinksWithTheirJointsAndSensors) {
  auto simulation =
      started(crawler,
              {"models.c.sensors={a: {type: touch, link: leg_1}, b: {type: touch, link: body_2}}"});
  EXPECT_THAT(names(*simulation, "c.target.*"),
              ElementsAre("target.spine_0", "target.spine_1", "target.hip_0_left",
                          "target.hip_0_right", "target.hip_1_left", "target.hip_1_right",
                          "target.hip_2_left", "target.hip_2_right"));
  EXPECT_THAT(names(*simulation, "c.touch.*"),
              ElementsAre("touch.a_left", "touch.a_right", "touch.b"));
  EXPECT_LT(norm(place(*simulation, "c.leg_2_right") - Vec3{-0.475, -0.125, -0.05}), 1e-12);
  EXPECT_DOUBLE_EQ(simulation->models().totals(0).mass, 1 + 0.25 + 0.0625 + 0.6);
}

TEST(Assembly, MirroredJointsMoveAsMirrorImages) {
  for (const std::string type : {"hinge", "slider"}) {
    auto simulation = finished(
        crawler, {"models.c.joints.hip.type=" + type,
                  "models.c.controller={type: constant, actuators: target.hip*, value: 0.5}"});
    const Vec3 left = place(*simulation, "c.leg_1_left");
    EXPECT_GT(norm(left - place(*started(crawler), "c.leg_1_left")), 0.02);
    EXPECT_LT(norm(place(*simulation, "c.leg_1_right") - Vec3{left.x, -left.y, left.z}), 1e-4)
        << type;
  }
}

TEST(Assembly, AChainBendsAtTheEndsOfItsLinks) {
  auto simulation = started(crawler, {"models.c.joints.spine.angle==pi/2"});
  EXPECT_LT(norm(place(*simulation, "c.body_2") - Vec3{-0.1, -0.2, 0}), 1e-12);
}

TEST(Assembly, RepeatsCanTurn) {
  auto simulation = started(crawler, {"models.c.links.leg.mirror=false",
                                      "models.c.links.leg.repeat={count: 4, turn: =pi/2}",
                                      "models.c.joints.hip.parent=body_0"});
  EXPECT_LT(norm(place(*simulation, "c.leg_1") - Vec3{-0.125, -0.075, -0.05}), 1e-12);
}

TEST(Assembly, ALinkOfSeveralPartsSwingsAsItsInertiaSays) {
  auto simulation = started(R"(
duration: 10
models:
  p:
    type: assembly
    links:
      post: {type: sphere, radius: 0.01}
      dumbbell: {type: sphere, radius: 0.05, position: [0, 0.1, -0.2], mass: 2,
                 parts: [{type: sphere, radius: 0.05, position: [0, -0.3, -0.4]}]}
    joints: {swing: {parent: post, child: dumbbell, position: [0, 0, 0], axis: [0, 1, 0], angle: 0.02, drive: none}})");
  const double inertia = 0.2 * 0.2 + 0.6 * 0.6 + 2 * 0.4 * 0.05 * 0.05;
  EXPECT_THAT(period_of(*simulation, "p.angle.swing", 0),
              Close(2 * pi * std::sqrt(inertia / (2 * g * 0.4)), 0.001));
}

TEST(Assembly, MistakesAreNamedWithTheirLines) {
  const auto with = [](const std::string& more) { return refusal(crawler + more); };
  EXPECT_THAT(with("      j: {parent: bdy_0, child: body_0}"),
              Says("scene.yaml:15:11:", "no link 'bdy_0'. Did you mean 'body_0'?"));
  EXPECT_THAT(with("      j: {parent: body_0, child: leg_0_left, angle: 1}"),
              Says("scene.yaml:15:7:", "closes a loop, which the joints' 'angle's leave open"));
  EXPECT_THAT(with("      j: {parent: body_0, child: body_0}"),
              Says("scene.yaml:15:27:", "itself"));
  EXPECT_THAT(with("    couplings: {c: {joints: {spine_0: 1, spine_2: 1}}}"),
              Says("scene.yaml:15:42:", "no joint 'spine_2'"));
  EXPECT_THAT(with("    tendons: {t: {path: [{link: body_0}, {link: leg}]}}"),
              Says("scene.yaml:15:43:", "several copies"));
  EXPECT_THAT(with("      j: {parent: leg, child: body_0}"),
              Says("scene.yaml:15:11:", "several copies"));
  EXPECT_THAT(refusal(crawler, {"models.c.links.leg.mass=0"}),
              Says("scene.yaml:10:7:", "needs a mass"));
  EXPECT_THAT(refusal("models: {c: {type: assembly, links: {a: {radius: 1}}}}"),
              Says("scene.yaml:1:42:", "is 'type' missing?"));
  EXPECT_THAT(with("    controller: {type: cpg, actuators: target.knee*}"),
              Says("scene.yaml:15:29:", "no actuator matches 'target.knee*'"));
  EXPECT_THAT(
      with("    controllers:\n      a: {type: cpg}\n      b: {type: cpg, actuators: target.hip*}"),
      Says("scene.yaml:17:22:", "'target.hip_0_left' is already driven by models.c.controllers.a"));
}

/// A crank of 0.1 m drives a slider through a rod of 0.3 m. The last joint leads back to the frame.
const std::string engine = R"(
duration: 1
world: {gravity: [0, 0, 0]}
models:
  e:
    type: assembly
    links:
      frame: {type: sphere, radius: 0.01}
      crank: {type: capsule, radius: 0.01, from: [0, 0, 0], to: [0.1, 0, 0], mass: 0.2}
      rod: {type: capsule, radius: 0.01, from: [0.1, 0, 0], to: [0.4, 0, 0], mass: 0.2}
      piston: {size: [0.05, 0.05, 0.05], position: [0.4, 0, 0], mass: 1}
    joints:
      shaft: {parent: frame, child: crank, drive: velocity, max_torque: 500, max_speed: 30, damping: 50}
      pin: {parent: crank, child: rod, drive: none}
      wrist: {parent: rod, child: piston, drive: none}
      bore: {type: slider, parent: piston, child: frame, position: [0.4, 0, 0], axis: [-1, 0, 0], drive: none}
    controller: {type: constant, value: 15}
)";

TEST(Assembly, ASliderCrankStaysClosedAtSpeed) {
  for (const std::string kind : {"native", "bullet"}) {
    auto s = started(
        engine, {"world.engine=" + kind, kind == "bullet" ? "world.refine=2" : "world.refine=1"});
    double worst = 0;
    while (!s->finished()) {
      s->step();
      const double turn = s->read("e.angle.shaft");
      const double x = 0.1 * std::cos(turn) + std::sqrt(0.09 - std::pow(0.1 * std::sin(turn), 2));
      worst = std::max({worst, norm(place(*s, "e.piston") - Vec3{x, 0, 0}),
                        std::abs(s->read("e.angle.bore") + 0.4 - x)});
    }
    EXPECT_GT(s->read("e.angle.shaft"), 14);
    EXPECT_LT(worst, 5e-4) << kind;
  }
}

TEST(Assembly, ADifferentialSharesItsTorque) {
  auto s = finished(R"(
duration: 1
models:
  d:
    type: assembly
    links:
      frame: {type: sphere}
      wheel: {type: sphere, radius: 0.5, mass: 10, repeat: {count: 3, offset: [2, 0, 0]}}
    joints:
      left: {parent: frame, child: wheel_0, drive: none}
      right: {parent: frame, child: wheel_1, drive: none, armature: 1}
      shaft: {parent: frame, child: wheel_2, drive: torque}
    couplings: {gears: {joints: {left: 0.5, right: 0.5, shaft: -1}}}
    controller: {type: constant, value: 1.1})");
  // Each wheel gets half of the torque f that the shaft passes on:  1.1 − f = (f / 2 + f / 4) / 2.
  EXPECT_NEAR(s->read("d.rate.left"), 0.4, 1e-3);
  EXPECT_NEAR(s->read("d.rate.right"), 0.2, 1e-3);
  EXPECT_NEAR(s->read("d.rate.shaft"), 0.3, 1e-3);
}

TEST(Assembly, ATendonHoldsReelsOrPullsButNeverPushes) {
  const auto hoist = [](Settings settings) {
    for (std::string& setting : settings) setting.insert(0, "models.h.");
    return finished(R"(
duration: 2
models:
  h:
    type: assembly
    links: {hook: {type: sphere, radius: 0.01}, load: {type: sphere, position: [0, 0, -1], mass: 2}}
    tendons: {rope: {path: [{link: hook}, {link: load}]}})",
                    settings);
  };
  const auto reeled = hoist({"controller={type: constant, value: 0.3}"});
  EXPECT_NEAR(reeled->read("h.length.rope"), 0.7, 1e-4);
  EXPECT_THAT(reeled->read("h.tension.rope"), Close(2 * g, 1e-3));
  EXPECT_NEAR(
      hoist({"tendons.rope.stiffness=500", "tendons.rope.damping=40", "tendons.rope.pretension=5"})
          ->read("h.z"),
      -1 - (2 * g - 5) / 500, 1e-4);
  EXPECT_NEAR(hoist({"tendons.rope.length=30"})->read("h.z"), -1 - 2 * g, 0.05);
  EXPECT_NEAR(
      hoist({"tendons.rope.drive=force", "controller={type: constant, value: 19}"})->read("h.z"),
      -1 - 2 * (g - 9.5), 5e-3);
}

const std::string probe = R"(
duration: 1
models:
  ground: {type: plane}
  wall: {type: box, size: [1, 20, 5], position: [3, 0, 0]}
  ball: {type: sphere, radius: 0.5, position: [0, 4, 0.1]}
  p:
    type: assembly
    rest_on: ground
    heading: 0.5
    links: {it: {mass: 2}}
    sensors:
      o: {type: orientation, link: it}
      a: {type: acceleration, link: it}
      t: {type: touch, link: it}
      ahead: {type: range, link: it}
      up: {type: range, link: it, direction: [0, 0, 1], reach: 7}
      down: {type: range, link: it, direction: [0, 0, -1]}
      b: {type: bearing, link: it, target: ball}
)";

TEST(Sensors, ReadWhatGeometryAndStaticsSay) {
  auto s = finished(probe);
  EXPECT_NEAR(s->read("p.yaw.o"), 0.5, 1e-4);
  EXPECT_NEAR(s->read("p.roll.o"), 0, 1e-4);
  EXPECT_NEAR(s->read("p.acceleration_z.a"), g, 0.02);
  EXPECT_THAT(s->read("p.touch.t"), Close(2 * g, 0.002));
  EXPECT_NEAR(s->read("p.range.ahead"), 2.5 / std::cos(0.5), 2e-3);
  EXPECT_NEAR(s->read("p.range.up"), 7, 1e-9);
  EXPECT_NEAR(s->read("p.range.down"), 0.1, 1e-4);
  EXPECT_NEAR(s->read("p.bearing.b"), pi / 2 - 0.5, 1e-4);
  EXPECT_NEAR(s->read("p.separation.b"), 4, 1e-4);
}

TEST(Sensors, FeelNothingInFreeFall) {
  auto s = finished(probe, {"models.p.rest_on=null", "models.p.position=[0, 0, 50]"});
  EXPECT_NEAR(s->read("p.acceleration_z.a"), 0, 1e-9);
  EXPECT_EQ(s->read("p.touch.t"), 0);
}

}  // namespace
}  // namespace wriggle
