#include <gmock/gmock.h>

#include "formats/bytes.h"
#include "formats/mjcf/model.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Mjcf : public testing::Test {
 protected:
  mjcf::Model read(const std::string& inside) {
    return mjcf::read(folder.write("m.xml", "<mujoco>" + inside + "</mujoco>"));
  }
  /// One body, holding `inside`.
  mjcf::Model body(const std::string& inside, const std::string& more = "") {
    return read(more + "<worldbody><body name='b'>" + inside + "</body></worldbody>");
  }
  std::string refusal(const std::string& inside) {
    try {
      read(inside);
    } catch (const FormatError& error) {
      return error.what();
    }
    return "nothing was refused";
  }

  Scratch folder;
};

TEST_F(Mjcf, AClassReplacesAChildClassAndListsOverlayTheirDefaults) {
  const mjcf::Model model = read(R"(
    <default><geom size="0.1" friction="0.5 0.2 0.3"/>
      <default class="a"><geom friction="0.6" condim="1"/><default class="b"><geom priority="2"/></default></default>
      <default class="c"><geom size="0.2"/></default>
    </default>
    <worldbody><body childclass="b"><geom/><body><geom class="c"/><geom friction="0.9 0.8"/></body></body></worldbody>)");
  const auto facts = [&](int i) {
    const mjcf::Geom& geom = model.geoms[i];
    return std::vector<double>{geom.solid.radius, geom.law.friction,        geom.law.spinning,
                               geom.law.rolling,  1.0 * geom.law.dimension, 1.0 * geom.priority};
  };
  EXPECT_THAT(facts(0), ElementsAre(0.1, 0.6, 0.2, 0.3, 1, 2));
  EXPECT_THAT(facts(1), ElementsAre(0.2, 0.5, 0.2, 0.3, 3, 0));
  EXPECT_THAT(facts(2), ElementsAre(0.1, 0.9, 0.8, 0.3, 1, 2));
}

TEST_F(Mjcf, EveryWayToGiveATurnAgrees) {
  // Each takes x to y, y to z and z to x.
  for (const auto& [compiler, turn] :
       {std::pair("", "quat='1 1 1 1'"),
        {"", "axisangle='1 1 1 120'"},
        {"", "xyaxes='0 2 0 0 1 1'"},
        {"", "euler='90 90 0'"},
        {"eulerseq='XYZ'", "euler='90 0 90'"},
        {"eulerseq='zyx' angle='radian'", "euler='1.5707963268 0 1.5707963268'"}}) {
    const Quat q =
        read(std::string("<compiler ") + compiler + "/><worldbody><body " + turn + "/></worldbody>")
            .bodies[1]
            .parent_from_body.orientation;
    EXPECT_LT(norm(q * Vec3{1, 2, 3} - Vec3{3, 1, 2}), 1e-9) << turn;
  }
}

TEST_F(Mjcf, DegreesScaleAnglesButNotSpringsOrSlides) {
  const mjcf::Model model = body("<joint ref='45'/><joint type='slide'/><geom size='1'/>",
                                 "<default><joint range='-90 180' stiffness='3'/></default>");
  EXPECT_DOUBLE_EQ(model.joints[0].limits.max, pi);
  EXPECT_DOUBLE_EQ(model.posture[0], pi / 4);
  EXPECT_EQ(model.joints[0].spring.stiffness, 3);
  EXPECT_EQ(model.joints[1].limits.max, 180);
}

TEST_F(Mjcf, AJointTurnsItsBodyAboutItsOwnPlaceAndFromItsReference) {
  const mjcf::Model model = body("<joint pos='1 0 0' ref='90'/><geom size='1'/>");
  EXPECT_LT(norm(mjcf::place(model, model.posture).bodies[1].position), 1e-12);
  EXPECT_LT(norm(mjcf::place(model, std::array{pi}).bodies[1].position - Vec3{1, -1, 0}), 1e-12);
}

TEST_F(Mjcf, MassesComeFromGeomsOrInertialsAndCanBeScaled) {
  const std::string box = "<geom type='box' size='0.1 0.2 0.3' pos='1 0 0'/>";
  const std::string given = "<inertial pos='0 0 0' mass='2' diaginertia='1 1 1'/>";
  EXPECT_DOUBLE_EQ(body(box).bodies[1].mass, 48);
  EXPECT_DOUBLE_EQ(body(box).bodies[1].inertia.moments.x, 48 * (0.04 + 0.09) / 3);
  EXPECT_EQ(body(box + given).bodies[1].mass, 2);
  EXPECT_DOUBLE_EQ(body(box + given, "<compiler inertiafromgeom='true'/>").bodies[1].mass, 48);
  EXPECT_DOUBLE_EQ(body(given, "<compiler settotalmass='6'/>").bodies[1].inertia.moments.z, 3);
  EXPECT_DOUBLE_EQ(body("<geom type='ellipsoid' size='1 2 3' density='1'/>").bodies[1].mass,
                   8 * pi);
  const mjcf::Body rod =
      body("<geom type='cylinder' fromto='0 0 0 2 0 0' size='0.5' density='1'/>").bodies[1];
  EXPECT_DOUBLE_EQ(rod.mass, pi / 2);
  EXPECT_EQ(rod.inertia.link_from_centre.position, (Vec3{1, 0, 0}));
}

TEST_F(Mjcf, AMeshHasTheMassOfWhatItEnclosesOrOfItsSkin) {
  folder.write("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
  const auto with = [&](const std::string& keys) {
    return body("<geom type='mesh' mesh='t' density='6'/>",
                "<asset><mesh file='t.obj' " + keys + "/></asset>")
        .bodies[1];
  };
  EXPECT_NEAR(with("scale='2 1 -1'").mass, 2, 1e-12);
  EXPECT_LT(
      norm(with("refpos='1 0 0'").inertia.link_from_centre.position - Vec3{-0.75, 0.25, 0.25}),
      1e-12);
  EXPECT_NEAR(with("inertia='shell'").mass, 9 + 3 * std::sqrt(3), 1e-12);
}

TEST_F(Mjcf, SoftConstraintsAreScaledByTheInverseMassAtTheStart) {
  const mjcf::Model model =
      body("<joint armature='0.5'/><inertial pos='2 0 0' mass='3' diaginertia='0.5 0.5 0.5'/>");
  EXPECT_NEAR(model.joints[0].stops.inverse_mass, 1.0 / 13, 1e-12);
  EXPECT_NEAR(model.bodies[1].inverse_mass, 4.0 / 13 / 3, 1e-12);
}

TEST_F(Mjcf, ActuatorsShareDefaultsAndInheritRanges) {
  const mjcf::Model model =
      body("<joint name='j' type='slide' range='0 2'/><geom size='1' mass='4'/>",
           "<default><position kp='9' forcerange='-1 1'/></default><actuator><position joint='j' "
           "dampratio='0.5' inheritrange='0.5'/><motor joint='j' gear='3'/><general name='g' "
           "joint='j'/></actuator>");
  EXPECT_THAT(model.actuators[0].law.bias, ElementsAre(0, -9, -6));
  EXPECT_EQ(model.actuators[0].control.min, 0.5);
  EXPECT_THAT(model.actuators[1].law.gain, ElementsAre(1, 0, 0));
  EXPECT_THAT(model.actuators[1].law.bias, ElementsAre(0, 0, 0));
  EXPECT_EQ(model.actuators[1].law.force.max, 1);
  EXPECT_THAT(model.actuators[2].law.bias, ElementsAre(0, -9, 0));
  EXPECT_EQ(model.actuators[0].name + " " + model.actuators[1].name, "j j_2");
}

TEST_F(Mjcf, ContactsFollowMasksKinshipAndPriority) {
  const mjcf::Model model = read(R"(<default><geom size="1"/></default><worldbody>
    <geom friction="0.3" solref="0.01 1" margin="0.1" solmix="3"/>
    <body name="a"><joint/><geom friction="0.5" condim="1" solref="0.05 1" margin="0.2"/>
      <body><joint axis="1 0 0"/><geom priority="1" friction="0.1"/>
        <body name="c"><joint axis="0 1 0"/><geom/><geom contype="2" conaffinity="2"/></body></body></body>
    </worldbody><contact><exclude body1="c" body2="a"/></contact>)");
  const auto touch = [&](int a, int b) {
    return mjcf::may_touch(model, model.geoms[a], model.geoms[b]);
  };
  EXPECT_THAT((std::array{touch(0, 1), touch(1, 2), touch(1, 3), touch(0, 3), touch(0, 4)}),
              ElementsAre(true, false, false, true, false));
  const ContactRules::Law mixed = mjcf::mixed_law(model.geoms[0], model.geoms[1]);
  EXPECT_EQ(mixed.friction, 0.5);
  EXPECT_EQ(mixed.dimension, 3);
  EXPECT_DOUBLE_EQ(mixed.softness.time_constant, 0.02);
  EXPECT_DOUBLE_EQ(mixed.softness.margin, 0.3);
  EXPECT_EQ(mjcf::mixed_law(model.geoms[0], model.geoms[2]).friction, 0.1);
}

TEST_F(Mjcf, IncludesMergeTheirSettingsAndComeOnlyOnce) {
  folder.write(
      "part.xml",
      "<mujocoinclude><compiler angle='radian'/>\n<option timestep='0.5'/></mujocoinclude>");
  const mjcf::Model model = body("<joint ref='2'/><geom size='1'/>",
                                 "<include file='part.xml'/><compiler eulerseq='zyx'/>");
  EXPECT_EQ(model.posture[0], 2);
  EXPECT_EQ(model.timestep, 0.5);
  EXPECT_THAT(refusal("<include file='part.xml'/>\n<include file='./part.xml'/>"),
              AllOf(HasSubstr("m.xml:2:1"), HasSubstr("included twice")));
  EXPECT_THAT(refusal("<include file='m.xml'/>"), HasSubstr("included twice"));
  folder.write("part.xml", "<mujoco>\n\n<option timestep='fast'/></mujoco>");
  EXPECT_THAT(refusal("<include file='part.xml'/>"), HasSubstr("part.xml:3:1"));
}

TEST_F(Mjcf, WhatIsNotSupportedIsRefusedWithItsLine) {
  const auto in_body = [&](const std::string& inside) {
    return refusal("<worldbody><body>\n" + inside + "</body></worldbody>");
  };
  const auto at_two = [](const std::string& words) {
    return AllOf(HasSubstr("m.xml:2:"), HasSubstr(words));
  };
  EXPECT_THAT(in_body("<composite/>"), at_two("<composite> in <body> is not supported"));
  EXPECT_THAT(in_body("<geom size='1' fricton='1'/>"), at_two("Did you mean 'friction'?"));
  EXPECT_THAT(in_body("<geom size='1' fluidshape='ellipsoid'/>"), at_two("'fluidshape'"));
  EXPECT_THAT(in_body("<geom type='sdf'/>"), at_two("sdf"));
  EXPECT_THAT(in_body("<geom type='box' size='1 1'/>"), at_two("3 positive lengths"));
  EXPECT_THAT(in_body("<geom class='absent'/>"), at_two("no class 'absent'"));
  EXPECT_THAT(in_body("<joint/>"), at_two("moves nothing that has a mass"));
  EXPECT_THAT(refusal("<actuator>\n<muscle/></actuator>"), at_two("<muscle>"));
  EXPECT_THAT(refusal("<tendon><spatial>\n<geom geom='g'/></spatial></tendon>"),
              at_two("<geom> in <spatial>"));
}

TEST_F(Mjcf, WhatOnlyLooksOrSensesIsAWarning) {
  const std::string asset = "<asset><mesh file='absent.stl'/></asset>";
  EXPECT_THAT(
      body("<site name='s'/><geom type='mesh' mesh='absent' contype='0' conaffinity='0' mass='0'/>",
           asset + "<sensor><magnetometer site='s'/></sensor>")
          .warnings,
      ElementsAre(HasSubstr("not drawn"), HasSubstr("<magnetometer>")));
  EXPECT_THAT(refusal(asset + "<worldbody><geom type='mesh' mesh='absent'/></worldbody>"),
              HasSubstr("absent.stl"));
}

TEST_F(Mjcf, SizesHaveLimits) {
  const auto many = [&](const std::string& element, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += element;
    return refusal("<worldbody>" + all + "</worldbody>");
  };
  EXPECT_THAT(many("<body/>", 2001), HasSubstr("2,000 bodies"));
  EXPECT_THAT(many("<body><freejoint/><geom size='1'/></body>", 167), HasSubstr("1,000 degrees"));
  EXPECT_THAT(many("<geom size='1'/>", 2001), HasSubstr("2,000 geoms that collide"));
  EXPECT_THAT(many("<site/>", 200'001), HasSubstr("200,000 elements"));
}

}  // namespace
}  // namespace wriggle
