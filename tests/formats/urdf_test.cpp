#include "formats/urdf.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/mesh.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Type = urdf::Joint::Type;

constexpr const char* tetrahedron =
    "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

constexpr const char* ascii_triangle =
    "solid t\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 0\n"
    "endloop\nendfacet\nendsolid t\n";

std::string binary_triangle() {
  const std::array<float, 12> facet{0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0};
  std::string bytes = "solid, as some exporters begin a binary file too";
  bytes.resize(84);
  bytes[80] = 1;
  return bytes.append(reinterpret_cast<const char*>(facet.data()), sizeof facet).append(2, '\0');
}

constexpr const char* collada_triangle = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 100 0 0 0 100 0</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node id="n"><scale>1 2 1</scale>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>)";

std::string joint(const std::string& name, const std::string& parent, const std::string& child,
                  const std::string& type = "continuous", const std::string& more = "") {
  return "<joint name='" + name + "' type='" + type + "'><parent link='" + parent +
         "'/><child link='" + child + "'/>" + more + "</joint>\n";
}

std::string mesh_link(const std::string& role, const std::string& attributes) {
  return "<link name='a'>\n<" + role + "><geometry><mesh " + attributes + "/></geometry></" + role +
         "></link>";
}

const std::string three_links = "<link name='a'/><link name='b'/><link name='c'/>\n";

class Urdf : public testing::Test {
 protected:
  /// `body` starts on line 2.
  urdf::Robot read(const std::string& body, const std::string& name = "r.urdf") {
    return urdf::read(folder.write(name, "<robot name='r'>\n" + body + "</robot>"));
  }
  void expect_refusal(const std::string& body, const std::string& message) {
    EXPECT_THAT([&] { read(body); },
                testing::ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  }

  Scratch folder;
};

TEST_F(Urdf, EachMeshFormatGivesTheSameTriangle) {
  for (const auto& [name, bytes] : {std::pair<std::string, std::string>("a.stl", ascii_triangle),
                                    {"b.STL", binary_triangle()},
                                    {"c.obj", "v 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf 1 2 3\r\n"},
                                    {"d.dae", collada_triangle}}) {
    const Mesh mesh = read_mesh(folder.write(name, bytes));
    ASSERT_EQ(mesh.triangles.size(), 1) << name;
    EXPECT_LT(norm(mesh.vertices[mesh.triangles[0][1]] - Vec3{1, 0, 0}), 1e-6) << name;
    EXPECT_LT(norm(mesh.vertices[mesh.triangles[0][2]] - Vec3{0, 2, 0}), 1e-6) << name;
  }
}

TEST_F(Urdf, DamagedMeshesAreNamed) {
  folder.write("cut.stl", binary_triangle().substr(0, 100));
  folder.write("pointer.stl", "version https://git-lfs.github.com/spec/v1\n");
  folder.write("part.step", "ISO-10303-21;");
  expect_refusal(mesh_link("collision", "filename='cut.stl'"), "cut.stl: the mesh");
  expect_refusal(mesh_link("collision", "filename='pointer.stl'"), "git lfs pull");
  expect_refusal(mesh_link("collision", "filename='part.step'"), "must be an .stl");
}

TEST_F(Urdf, MeshesAreFoundHoweverThePathIsWritten) {
  const std::string absolute = folder.write("src/kit/meshes/t.obj", tetrahedron).string();
  folder.write("src/other/t.obj", tetrahedron);
  for (const std::string& path : std::vector<std::string>{
           "../meshes/t.obj", "..\\meshes\\t.obj", "meshes/t.obj", "package://kit/meshes/t.obj",
           "package://renamed/meshes/t.obj", "package://other/t.obj", "file://" + absolute,
           "file://$(find kit)/meshes/t.obj"}) {
    const urdf::Robot robot =
        read(mesh_link("collision", "filename='" + path + "'"), "src/kit/urdf/r.urdf");
    EXPECT_EQ(robot.links[0].collision[0].shape.mesh->vertices.size(), 4) << path;
  }
}

TEST_F(Urdf, AMirroredMeshStillFacesOutward) {
  folder.write("t.obj", tetrahedron);
  const urdf::Robot robot = read(mesh_link("collision", "filename='t.obj' scale='2 -1 1'"));
  const Mesh& mesh = *robot.links[0].collision[0].shape.mesh;
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    volume += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c])) / 6;
  }
  EXPECT_DOUBLE_EQ(volume, 2);
}

TEST_F(Urdf, AMissingMeshIsAWarningOnlyIfItIsVisual) {
  EXPECT_THAT(read(mesh_link("visual", "filename='no.dae'")).warnings,
              ElementsAre(HasSubstr("r.urdf:3:19: link 'a': cannot find the mesh 'no.dae'")));
  expect_refusal(mesh_link("collision", "filename='no.stl'"),
                 "r.urdf:3:22: link 'a': cannot find the mesh 'no.stl'");
}

TEST_F(Urdf, OptenvTakesItsDefaultAndOtherXacroIsRefused) {
  const std::string links = "<link name='a'/><link name='b'/>\n";
  const auto with = [&](const std::string& xyz) {
    return links + joint("j", "a", "b", "fixed", "<origin xyz='" + xyz + "'/>");
  };
  const urdf::Robot robot = read(with("$(optenv PATH 1 2 3)"));
  EXPECT_EQ(robot.links[1].joint.parent_from_joint.position, (Vec3{1, 2, 3}));
  EXPECT_THAT(robot.warnings, ElementsAre(HasSubstr("joint 'j': reading $(optenv")));
  expect_refusal(with("0 0 ${height}"), "joint 'j': '0 0 ${height}' is raw xacro");
  expect_refusal(with("$(optenv NO_DEFAULT)"), "raw xacro");
  expect_refusal("<xacro:include filename='x'/>", "r.urdf:2:1: 'xacro:include' is raw xacro");
}

TEST_F(Urdf, BulletsDialectIsRead) {
  const std::string text =
      "<?xml version=\"0.0\" ?><robot name=''><link name='a'/><link name='b'><collision><geometry>"
      "<capsule radius='.1' length='+4e-1'/></geometry></collision></link><link name='c'/>" +
      joint("ball", "a", "b", "spherical") +
      joint("wheel", "b", "c", "revolute", "<limit lower='1' upper='-1' effort='0'/>") +
      "</robot>" + '\0';
  const urdf::Robot robot = urdf::read(folder.write("r.urdf", text));
  EXPECT_EQ(robot.links[1].collision[0].shape.kind, Shape::Kind::capsule);
  EXPECT_EQ(robot.links[1].collision[0].shape.length, 0.4);
  EXPECT_EQ(robot.links[1].joint.type, Type::spherical);
  EXPECT_EQ(robot.links[2].joint.type, Type::continuous);
  EXPECT_EQ(robot.links[2].joint.effort, unlimited);
}

TEST_F(Urdf, APlanarJointBecomesThreeSimpleOnes) {
  const urdf::Robot robot = read("<link name='b'/><link name='a'/>" +
                                 joint("j", "a", "b", "planar", "<axis xyz='0 0 2'/>"));
  ASSERT_EQ(robot.links.size(), 4);
  EXPECT_EQ(robot.links[1].joint.axis, (Vec3{1, 0, 0}));
  EXPECT_EQ(robot.links[2].joint.axis, (Vec3{0, 1, 0}));
  EXPECT_EQ(robot.links[3].joint.name, "j_yaw");
  EXPECT_EQ(robot.links[3].name, "b");
  EXPECT_EQ(robot.links[3].parent, 2);
}

TEST_F(Urdf, MimicsOfMimicsLeadToTheFirstJoint) {
  const urdf::Robot robot =
      read(three_links + "<link name='d'/>" +
           joint("k", "a", "b", "continuous", "<mimic joint='j' multiplier='2' offset='1'/>") +
           joint("j", "a", "c", "continuous", "<mimic joint='i' multiplier='3' offset='5'/>") +
           joint("i", "a", "d"));
  const urdf::Mimic mimic = robot.links[robot.find("b")].joint.mimic.value();
  EXPECT_EQ(mimic.leader, robot.find("d"));
  EXPECT_EQ(mimic.multiplier, 6);
  EXPECT_EQ(mimic.offset, 11);
}

std::string with_inertia(const std::string& mass, const std::string& entries) {
  return "<link name='a'><inertial><mass value='" + mass + "'/>\n<inertia " + entries +
         "/></inertial></link>";
}

TEST_F(Urdf, InertiaIsTurnedToItsPrincipalAxes) {
  const urdf::Inertial inertial =
      read(with_inertia("1", "ixx='3' iyy='4' izz='5' ixy='0.5' ixz='-0.3' iyz='0.2'"))
          .links[0]
          .inertial.value();
  const Quat& turn = inertial.link_from_centre.orientation;
  const Vec3 spin = inverse(turn) * Vec3{1, 0, 0};
  const Vec3& m = inertial.moments;
  EXPECT_LT(norm(turn * Vec3{m.x * spin.x, m.y * spin.y, m.z * spin.z} - Vec3{3, 0.5, -0.3}), 1e-9);
}

TEST_F(Urdf, ImpossibleInertiasAreRefused) {
  expect_refusal(with_inertia("1", "ixx='1' iyy='1' izz='3'"),
                 ":3:1: link 'a': impossible inertia");
  expect_refusal(with_inertia("1", "ixx='1' iyy='1' izz='1' ixy='2'"), "one is negative");
  expect_refusal(with_inertia("-1", ""), "link 'a': the mass -1 is negative");
}

TEST_F(Urdf, OnlyATreeIsAccepted) {
  expect_refusal(three_links + joint("i", "a", "b") + joint("j", "a", "c") + joint("k", "b", "c"),
                 ":5:1: joint 'k': it closes a loop: link 'c' already hangs on joint 'j' (line 4)");
  expect_refusal(three_links + joint("i", "b", "c") + joint("j", "c", "b"), "hangs from itself");
  expect_refusal(three_links + joint("i", "a", "b"), "link 'c': no joint ties it");
  expect_refusal(three_links + joint("i", "a", "x"), "joint 'i': there is no link 'x'");
  expect_refusal(three_links + "<link name='a'/>", ":3:1: link 'a': line 2 has a link");
  expect_refusal(three_links + joint("i", "a", "b") + joint("i", "a", "c"), "the same name");
  expect_refusal("", "has no <link>");
  expect_refusal(three_links + '\0', ":3:1: a NUL byte");
}

TEST_F(Urdf, BadJointsAreRefused) {
  const auto with = [](const std::string& type, const std::string& more) {
    return "<link name='a'/><link name='b'/>" + joint("j", "a", "b", type, more);
  };
  expect_refusal(with("revolute", ""), "needs a <limit>");
  expect_refusal(with("hinge", ""), "the type 'hinge' is not");
  expect_refusal(with("continuous", "<axis xyz='0 0 0'/>"), "no direction");
  expect_refusal(with("continuous", "<mimic joint='j'/>"), "form a loop");
  expect_refusal(with("fixed", "<origin xyz='0,5 0 0'/>"), "'0,5' is not a number");
  expect_refusal(with("fixed", "<origin rpy='0 0'/>"), "expected 3 numbers, found 2");
}

TEST_F(Urdf, NamesInAnotherCaseAreNotPassedOver) {
  expect_refusal("<link name='a'>\n<Collision/></link>",
                 ":3:1: link 'a': 'Collision' must be written 'collision'");
  expect_refusal(three_links + joint("j", "a", "b", "fixed", "<origin XYZ='1 0 0'/>"),
                 "'XYZ' must be written 'xyz'");
}

TEST_F(Urdf, NumbersThatWouldOverflowAreRefused) {
  const auto inertial = [](const std::string& inside) {
    return "<link name='a'><inertial>" + inside + "</inertial></link>";
  };
  const std::string links = three_links + joint("k", "a", "c");
  expect_refusal(inertial("<mass value='1e308'/>"), "too large");
  expect_refusal(inertial("<mass value='1'/><inertia ixy='1e308'/>"), "ixy is too large");
  expect_refusal(inertial("<mass value='0,5'/>"), "decimals need a point");
  expect_refusal(links + joint("j", "a", "b", "prismatic", "<limit lower='1e300' upper='1e300'/>"),
                 "too far from 0");
  expect_refusal(links + joint("j", "a", "b", "continuous", "<mimic joint='k' offset='1e300'/>"),
                 "too large");
}

TEST_F(Urdf, EveryCutOffFileIsRefused) {
  const std::string text = "<robot>" + three_links + joint("i", "a", "b") + "</robot>";
  for (std::size_t size = 0; size < text.size(); size += 3) {
    EXPECT_THAT([&] { urdf::read(folder.write("r.urdf", text.substr(0, size))); },
                testing::ThrowsMessage<std::runtime_error>(testing::ContainsRegex("urdf:[0-9]+:")));
  }
}

TEST_F(Urdf, AnSrdfListsAllowedContacts) {
  urdf::Robot robot = read(three_links + joint("i", "a", "b") + joint("j", "b", "c"));
  const auto srdf = folder.write("r.srdf",
                                 "<robot><disable_collisions link1='c' link2='a'/>\n"
                                 "<disable_collisions link1='a' link2='gone'/></robot>");
  EXPECT_THAT(urdf::read_allowed_contacts(srdf, robot), ElementsAre(std::pair(0, 2)));
  EXPECT_THAT(robot.warnings, ElementsAre(HasSubstr("r.srdf:2:1: there is no link 'gone'")));
}

}  // namespace
}  // namespace wriggle
