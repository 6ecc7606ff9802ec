// The robot model, and `inspect` on its files.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runner/checking/determinism.h"
#include "runner/document/document.h"
#include "runner/jobs/inspect.h"
#include "runner/simulation/simulation.h"
#include "tests/models/robot_scenes.h"

namespace wriggle {
namespace {

using testing::HasSubstr;

/// A bob of 2 kg, 0.5 m along x from a joint, with moments of 0.1, 0.2 and 0.25 at an odd angle.
std::string pendulum(const std::string& joint) {
  return R"(<robot><link name="post"/><link name="bob"><inertial><mass value="2"/>
      <origin xyz="0.5 0 0" rpy="1.5707963267949 0 0"/><inertia ixx="0.1" iyy="0.2" izz="0.25"/>
      </inertial></link><link name="end"/>
      <joint name="f" type="fixed"><parent link="bob"/><child link="end"/><origin xyz="1 0 0"/></joint>
      <joint name="j" )" +
         joint + R"(<parent link="post"/><child link="bob"/><axis xyz="0 1 0"/></joint></robot>)";
}

class RobotModel : public RobotScenes {
 protected:
  Value with_urdf(const std::string& urdf, const std::string& keys, const std::string& more = "") {
    folder.write("r.urdf", urdf);
    return scene("models:\n  r: {type: robot, file: r.urdf, " + keys + "}\n" + more);
  }

  std::unique_ptr<Simulation> run(const Value& document, double duration) {
    auto simulation =
        std::make_unique<Simulation>(document.with("duration", duration), catalogue());
    simulation->run_to_end();
    return simulation;
  }
};

TEST_F(RobotModel, ALimpPendulumFallsAsItsInertiaSays) {
  const auto fallen = run(with_urdf(pendulum("type='continuous'>"), "drive: none"), 0.05);
  EXPECT_NEAR(fallen->read("r.rate.j"), 0.05 * 2 * 9.81 * 0.5 / (0.25 + 2 * 0.25), 1e-3);
}

TEST_F(RobotModel, AServoHoldsALoadUnlessItExceedsTheEffort) {
  const auto with_effort = [&](const std::string& effort) {
    const std::string limit = "<limit lower='-1' upper='1' effort='" + effort + "'/>";
    return run(with_urdf(pendulum("type='revolute'>" + limit), ""), 2);
  };
  EXPECT_NEAR(with_effort("20")->read("r.load.j"), -9.81, 0.01);
  EXPECT_LT(with_effort("20")->read("r.tracking_error"), 1e-3);
  EXPECT_NEAR(with_effort("4")->read("r.angle.j"), 1, 1e-3);
}

TEST_F(RobotModel, EachDriveTakesItsOwnKindOfTarget) {
  const auto driven = [&](const std::string& drive) {
    return run(with_urdf(pendulum("type='continuous'><limit effort='50' velocity='2'/>"),
                         "drive: " + drive + ", controller: {type: constant, value: 1.5}",
                         "world: {gravity: [0, 0, 0]}"),
               0.5);
  };
  EXPECT_NEAR(driven("position")->read("r.angle.j"), 1, 0.02);  // Still on its way, at full speed.
  EXPECT_NEAR(driven("velocity")->read("r.rate.j"), 1.5, 1e-3);
  EXPECT_NEAR(driven("torque")->read("r.rate.j"), 0.5 * 1.5 / 0.75, 1e-3);
}

TEST_F(RobotModel, GivenGainsMakeAPlainPdServo) {
  const auto load = [&](const std::string& keys) {
    return run(with_urdf(pendulum("type='continuous'><limit effort='500' velocity='2'/>"),
                         keys + ", controller: {type: constant, value: 1}",
                         "world: {gravity: [0, 0, 0], rate: 10000}"),
               1e-4)
        ->read("r.load.j");
  };
  EXPECT_NEAR(load("stiffness: 60, damping: 3"), 60, 0.1);
  EXPECT_NEAR(load("motors: {'*': {stiffness: 10}, j: {stiffness: 20}}"), 20, 0.1);
  // The set point sets out at the rated speed, and the damping pulls toward that.
  EXPECT_NEAR(load("stiffness: 60, damping: 3, feedforward: true"), 3 * 2, 0.1);
}

TEST_F(RobotModel, MotorsTakeARotorFrictionAndATopSpeed) {
  const auto rate = [&](const std::string& joint, const std::string& keys) {
    return run(with_urdf(pendulum("type='continuous'><limit effort='3'/>" + joint),
                         "motors: {j: {drive: torque, " + keys +
                             "}}, controller: {type: constant, value: 3}",
                         "world: {gravity: [0, 0, 0]}"),
               1)
        ->read("r.rate.j");
  };
  EXPECT_NEAR(rate("<dynamics friction='1'/>", "armature: 0.25"), 2, 1e-6);
  EXPECT_NEAR(rate("<dynamics friction='1'/>", "dry_friction: 3.1"), 0, 1e-9);
  EXPECT_NEAR(rate("", "no_load_speed: 4"), 4 * (1 - std::exp(-1)), 0.01);
}

TEST_F(RobotModel, LinksTakeOtherMassesAndAnUnratedJointHoldsThem) {
  const auto load = [&](const std::string& links) {
    return run(with_urdf(pendulum("type='continuous'>"), "links: " + links), 0.5)->read("r.load.j");
  };
  EXPECT_NEAR(load("{}"), -9.81, 1e-3);
  EXPECT_NEAR(load("{bob: {mass: 4, centre_shift: [0.25, 0, 0]}}"), -3 * 9.81, 1e-3);
  EXPECT_NEAR(load("{'b*': {mass_scale: 2}, end: {added_mass: 5}}"), -7 * 9.81, 1e-3);
  EXPECT_THAT(failure([&] { load("{bbo: {mass: 1}}"); }), HasSubstr("no link matches 'bbo'"));
}

TEST_F(RobotModel, AShapeWithoutAnInertialWeighsNothingBesideLinksThatHaveOne) {
  std::string urdf = pendulum("type='continuous'>");
  urdf.replace(
      urdf.find("<link name=\"end\"/>"), 18,
      "<link name='end'><collision><geometry><sphere radius='1'/></geometry></collision></link>");
  EXPECT_EQ(run(with_urdf(urdf, ""), 0)->models().totals(0).mass, 2);
}

TEST_F(RobotModel, AFloatingJointHasMotorsOnlyIfItIsRatedOrAskedFor) {
  const auto height = [&](const std::string& limit, const std::string& keys) {
    return run(with_urdf(pendulum("type='floating'>" + limit), keys), 0.5)->read("r.z");
  };
  EXPECT_NEAR(height("", ""), -9.81 / 8, 0.02);
  EXPECT_NEAR(height("<limit effort='100'/>", ""), 0, 1e-3);
  EXPECT_NEAR(height("", "motors: {'j_*': {drive: position}}"), 0, 2e-3);
}

TEST_F(RobotModel, AHoldBeginsWhereTheRobotHasComeToRest) {
  const auto held = run(
      with_urdf("<robot><link name='a'><collision><geometry><box size='1 1 "
                "1'/></geometry></collision></link></robot>",
                "fixed: false, rest_on: ground, holds: [{object: load}]",
                "  ground: {type: plane}\n  load: {type: sphere, mass: 1, position: [0, 0, 2]}"),
      0.5);
  EXPECT_NEAR(held->read("load.z"), 2, 1e-3);
}

TEST_F(RobotModel, ASphericalJointStartsWhereItIsPutAndStaysThere) {
  const Value document = with_urdf(pendulum("type='spherical'>"), "joints: {j_x: 0.3, j_z: 0.4}");
  const Vec3 end = rotation({0.6, 0, 0.8}, 0.5) * Vec3{1, 0, 0};
  for (const double time : {0.0, 1.0}) {
    EXPECT_LT(norm(run(document, time)->world().find("r.end")->pose().position - end), 2e-3);
  }
}

TEST_F(RobotModel, BulletPutsEachLinkWhereInspectDoes) {
  const Value document = scene("models: {r: {type: robot, file: " + arm +
                               ", joints: {shoulder_yaw: 1, shoulder_pitch: -0.5, elbow_pitch: 2, "
                               "wrist_pitch: 1, grip: 0.03}}}");
  const Value settings = Value::Map{{"joints", document["models"]["r"]["joints"]}};
  const Value links = inspect_file(arm, settings, host()).value().result["links"];
  const auto built = run(document, 0);
  ASSERT_EQ(links.entries().size(), 11);
  for (const Value::Entry& link : links.entries()) {
    const std::vector<double>& at = link.value["position"].numbers();
    const Vec3 position = built->world().find("r." + link.key)->pose().position;
    EXPECT_LT(norm(position - Vec3{at[0], at[1], at[2]}), 1e-12) << link.key;
  }
}

TEST_F(RobotModel, AMimicFollowsItsLeader) {
  const auto opened =
      run(scene("models: {r: {type: robot, file: " + arm +
                ", controller: {type: constant, actuators: target.grip, value: 0.04}}}"),
          1);
  EXPECT_NEAR(opened->world().find("r.finger")->pose().position.y, 0.04, 1e-4);
  EXPECT_NEAR(opened->world().find("r.thumb")->pose().position.y, -0.04, 1e-4);
  EXPECT_NEAR(std::abs(opened->read("r.angle.grip_mirror")), 0.04, 1e-4);
}

TEST_F(RobotModel, LinksStopAtEachOtherUnlessTheSrdfAllowsThemToTouch) {
  std::string srdf = "<robot>";
  for (const char* link : {"base", "turret"}) {
    srdf += std::string("<disable_default_collisions link='") + link + "'/>";
  }
  folder.write("r.srdf", srdf + "<disable_collisions link1='finger' link2='thumb'/></robot>");
  const auto folded = [&](const std::string& keys) {
    return run(
        scene("models: {r: {type: robot, file: " + arm + keys +
              ", joints: {shoulder_pitch: 1.9, elbow_pitch: 1.2}, controller: {type: constant, "
              "actuators: target.elbow_pitch, value: 2.3}}}"),
        1);
  };
  EXPECT_GT(folded("")->read("r.contact_time"), 0.1);
  EXPECT_EQ(folded(", srdf: r.srdf")->read("r.contact_time"), 0);
  EXPECT_NEAR(folded(", srdf: r.srdf")->read("r.angle.elbow_pitch"), 2.3, 1e-3);
}

TEST_F(RobotModel, AHeldObjectGoesAlongWeighsOnTheArmAndRestoresExactly) {
  const auto holding = [&](const std::string& mass) {
    return scene("duration: 1\nmodels:\n  r: {type: robot, file: " + arm +
                 ", joints: {shoulder_pitch: =pi/2}, holds: [{object: ball}],\n"
                 "      controller: {type: constant, actuators: target.shoulder_yaw, value: 0.5}}\n"
                 "  ball: {type: sphere, radius: 0.05, position: [1, 0, 0.34], mass: " +
                 mass + "}");
  };
  const auto light = run(holding("1"), 1);
  EXPECT_NEAR(light->read("ball.y"), std::sin(0.5), 2e-3);
  EXPECT_LT(light->read("r.grip_error"), 1e-3);
  EXPECT_EQ(light->read("r.contact_time"), 0);
  EXPECT_NEAR(
      light->read("r.load.shoulder_pitch") - run(holding("2"), 1)->read("r.load.shoulder_pitch"),
      9.81, 0.05);
  EXPECT_EQ(nondeterminism(holding("1"), catalogue()), std::nullopt);
}

TEST_F(RobotModel, VisualShapesAreDrawnAndCollisionShapesCollide) {
  const auto dropped = run(
      with_urdf("<robot><link name='a'><visual><geometry><box size='1 1 1'/></geometry></visual>"
                "<collision><geometry><sphere radius='0.1'/></geometry></collision></link></robot>",
                "fixed: false, position: [0, 0, 0.2]", "  ground: {type: plane}"),
      1);
  EXPECT_NEAR(dropped->read("r.z"), 0.1, 2e-3);
  EXPECT_EQ(dropped->stage().bodies[0].parts[0].shape.kind, Shape::Kind::box);
}

TEST_F(RobotModel, AMeshModelRestsOnItsHull) {
  folder.write("t.obj",
               "v 0 0 -1\nv 9 0 -1\nv 0 9 -1\nv 1 1 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const auto dropped = run(scene("models: {ground: {type: plane}, m: {type: mesh, file: t.obj, "
                                 "scale: 0.1, mass: 1, position: [0, 0, 0.2]}}"),
                           1);
  EXPECT_NEAR(dropped->world().find("m")->pose().position.z, 0.1, 2e-3);
}

TEST_F(RobotModel, AClosedMeshHasTheMassPropertiesOfWhatItEncloses) {
  folder.write("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const auto spun = run(scene("{world: {gravity: [0, 0, 0]}, models: {m: {type: mesh, file: t.obj, "
                              "mass: 1, spin: [1, 1, 1]}}}"),
                        0);
  EXPECT_NEAR(spun->read("m.x"), 0.25, 1e-9);
  EXPECT_NEAR(spun->read("m.energy"), 0.1 * 3 / 2, 1e-9);  // The moment about that axis is 1/10.
}

TEST_F(RobotModel, MistakesNameTheirKey) {
  const auto refusal = [&](const std::string& keys) {
    return failure([&] {
      run(scene("models:\n  post: {type: box}\n  r: {type: robot, file: " + arm + ",\n    " + keys +
                "}"),
          0);
    });
  };
  EXPECT_THAT(refusal("joints: {elbow_pitch: 3}"),
              HasSubstr(":4:14: models.r.joints.elbow_pitch: 3 is beyond the limits of the joint "
                        "'elbow_pitch', -2.3 to 2.3"));
  EXPECT_THAT(refusal("joints: {elbow_pich: 1}"), HasSubstr("Did you mean 'elbow_pitch'?"));
  EXPECT_THAT(refusal("joints: {grip_mirror: 0}"), HasSubstr("mimics 'grip'"));
  EXPECT_THAT(refusal("joints: {tool_mount: 0}"), HasSubstr("is fixed"));
  EXPECT_THAT(refusal("holds: [{object: post}]"), HasSubstr("with a mass"));
  EXPECT_THAT(refusal("holds: [{link: hnad, object: post}]"), HasSubstr("there is no link 'hnad'"));
  EXPECT_THAT(failure([&] { run(with_urdf("<robot>\n<link/></robot>", ""), 0); }),
              HasSubstr("r.urdf:2:1: <link> needs the attribute 'name'"));
}

TEST_F(RobotModel, InspectLeavesOtherFilesAloneAndRefusesStraySettings) {
  EXPECT_FALSE(inspect_file("scene.yaml", Value::Map{}, host()));
  EXPECT_THAT(failure([&] { inspect_file(arm, with_setting(Value::Map{}, "frame=1"), host()); }),
              HasSubstr("frame: unknown key"));
  EXPECT_THAT(failure([&] { inspect_file("absent.URDF", Value::Map{}, host()); }),
              HasSubstr("absent.URDF: cannot read it"));
}

}  // namespace
}  // namespace wriggle
