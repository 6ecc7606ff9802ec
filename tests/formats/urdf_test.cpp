#include "formats/urdf.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "formats/mesh.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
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
<library_cameras><camera id="c"><optics><technique_common><perspective><xfov>50</xfov>
<znear>1</znear><zfar>9</zfar></perspective></technique_common></optics></camera></library_cameras>
<library_visual_scenes><visual_scene id="s"><node id="n"><scale>1 2 1</scale>
<instance_geometry url="#g"/></node>
<node id="c1" name="eye"><instance_camera url="#c"/></node>
<node id="c2" name="eye"><instance_camera url="#c"/></node></visual_scene></library_visual_scenes>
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

TEST_F(Urdf, ObjAndStlAreReadAsExportersWriteThem) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 2 0\n";
  std::string uncounted = binary_triangle();
  uncounted[80] = 0;
  const std::vector<std::pair<std::string, std::string>> files{
      {"dots.obj", "v .0 -.0 0.\nv +1. 0 0\nv 0 .2e1 0\nf 1 2 3"},
      {"normals.obj", corners + "vn nan nan nan\nvt 0\nusemtl\ng\nf 1//7 2/9/1 3\nl 1 2\no empty"},
      {"relative.obj", "v nan nan nan\n" + corners + "  f -3 -2 -1 # last\n"},
      {"early.obj", "f 1 \\\n 2 3\n# C:\\\n" + corners},
      {"extras.obj", "v 0 0 0 1 0 0 1\rv 2 0 0 2\rv 0 2,0 0#top\rf 1 2 3\r"},
      {"padded.stl", binary_triangle() + "\n"},
      {"zeros.stl", binary_triangle() + std::string(100, '\0')},
      {"uncounted.stl", uncounted},
      {"upper.stl",
       "\nSOLID a vertex\nFACET NORMAL NaN NaN NaN\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1. 0 0\n"
       "VERTEX 0 .2E+001 0\nENDLOOP\nENDFACET\nENDSOLID\n"},
      {"two.stl", std::string("solid none\nendsolid none\n") + ascii_triangle}};
  for (const auto& [name, bytes] : files) {
    const Mesh mesh = read_mesh(folder.write(name, bytes));
    EXPECT_EQ(mesh.triangles.size(), 1) << name;
    EXPECT_THAT(mesh.vertices, ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{0, 2, 0})) << name;
  }
}

TEST_F(Urdf, DamageToObjAndStlIsPlaced) {
  const auto expect = [&](const std::string& name, const std::string& bytes, const char* message) {
    folder.write(name, bytes);
    expect_refusal(mesh_link("collision", "filename='" + name + "'"), message);
  };
  expect("a.obj", "v 0 0 0\nv 1 0\n", "a.obj:2:5: a vertex needs three");
  expect("a.obj", "v 0 0 0\nv 1 O 0\n", "a.obj:2:5: expected a coordinate, but found 'O'");
  expect("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "a.obj:3:7: there is no vertex 3");
  expect("a.obj", "v 0 0 0\nf 0 1 1\n", "a.obj:2:3: expected the number of a vertex");
  expect("a.stl", std::string(ascii_triangle, 64), "a.stl:5:12: a facet has fewer");
  expect("a.stl", binary_triangle() + binary_triangle().substr(84),
         "counts 1 triangles, and it holds 2");
}

/// The triangle of the other formats, once its node has stretched it.
std::string gltf(const std::string& uri) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0, "scale": [1, 2, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36)" +
         (uri.empty() ? "" : R"(, "uri": ")" + uri + '"') + "}]}";
}

TEST_F(Urdf, GltfIsReadWithItsBufferInsideOrBeside) {
  const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
  const std::string buffer(reinterpret_cast<const char*>(corners.data()), sizeof corners);
  const auto word = [](std::uint32_t value) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  };
  std::string json = gltf("");
  json.resize(600, ' ');
  const std::string chunks = word(600) + "JSON" + json + word(36) + "BIN" + '\0' + buffer;
  folder.write("meshes/my data.bin", buffer);
  for (const auto& [name, bytes] :
       {std::pair<std::string, std::string>("a.glb",
                                            "glTF" + word(2) + word(12 + chunks.size()) + chunks),
        {"b.gltf", gltf("data:application/octet-stream;base64,"
                        "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA")},
        {"meshes/c.gltf", gltf("my%20data.bin")}}) {
    EXPECT_THAT(read_mesh(folder.write(name, bytes)).vertices,
                ElementsAre(Vec3{}, Vec3{1, 0, 0}, Vec3{0, 2, 0}))
        << name;
  }
  folder.write("lost.gltf", gltf("lost.bin"));
  expect_refusal(mesh_link("collision", "filename='lost.gltf'"), "lost.bin: cannot read it");
  folder.write("meshes/deep/up.gltf", gltf("../my data.bin"));
  expect_refusal(mesh_link("collision", "filename='meshes/deep/up.gltf'"), "folder or below");
}

TEST_F(Urdf, MeshesAreFoundHoweverThePathIsWritten) {
  const std::string absolute = folder.write("src/kit/meshes/t.obj", tetrahedron).string();
  folder.write("src/other/t.obj", tetrahedron);
  for (const std::string& path : std::vector<std::string>{
           "../meshes/t.obj", "..\\meshes\\t.obj", "meshes/t.obj", "package://kit/meshes/t.obj",
           "package://renamed/meshes/t.obj", "package://other/t.obj", "file://" + absolute,
           "file://$(find kit)/meshes/t.obj", "package:///meshes/t.obj",
           "package:///other/t.obj"}) {
    const urdf::Robot robot =
        read(mesh_link("collision", "filename='" + path + "'"), "src/kit/urdf/r.urdf");
    EXPECT_EQ(robot.links[0].collision[0].shape.mesh->vertices.size(), 4) << path;
  }
}

TEST_F(Urdf, APackageIsKnownByItsManifest) {
  folder.write("src/hand-main/package.xml", "<package><name>\n hand </name></package>");
  folder.write("src/hand-main/meshes/t.obj", tetrahedron);
  folder.write("src/arm/package.xml", "<package><name>arm");
  folder.write("src/arm/meshes/t.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
  const urdf::Robot robot =
      read(mesh_link("collision", "filename='package://hand/meshes/t.obj'"), "src/arm/urdf/r.urdf");
  EXPECT_EQ(robot.links[0].collision[0].shape.mesh->vertices.size(), 4);
  EXPECT_THAT(robot.warnings, IsEmpty());
}

TEST_F(Urdf, AMeshFoundByItsTailIsNamed) {
  const std::string found = folder.write("kit/meshes/t.obj", tetrahedron).string();
  folder.write("kit/urdf/t.obj", "a shorter tail");
  for (const std::string path :
       {"package://all/robots/one/meshes/t.obj", "file:///home/someone/one/meshes/t.obj",
        "C:\\one\\meshes\\t.obj"}) {
    EXPECT_THAT(read(mesh_link("collision", "filename='" + path + "'"), "kit/urdf/r.urdf").warnings,
                ElementsAre(HasSubstr("taking '" + found)));
  }
}

TEST_F(Urdf, ThePathsTriedAreListed) {
  const auto place = folder.write("other", "").parent_path();
  expect_refusal(mesh_link("collision", "filename='package://kit/no.stl'"),
                 "; tried " + (place / "kit/no.stl").string() + ", " +
                     (place.parent_path() / "kit/no.stl").string());
}

TEST_F(Urdf, ShapesThatAreNoSolidArePassedOver) {
  for (const std::string shape :
       {"<box size='0 0 0'/>", "<box size='1 1 0'/>", "<sphere radius='0'/>",
        "<cylinder radius='1' length='0'/>", "<mesh filename='no.stl' scale='0 0 0'/>",
        "<plane normal='0 0 1'/>"}) {
    const std::string odd = "<geometry>" + shape + "</geometry>";
    const std::string ball = "<geometry><capsule radius='1' length='0'/></geometry>";
    const urdf::Robot robot = read("<link name='a'><visual>" + odd + "</visual><visual>" + ball +
                                   "</visual>\n<collision>" + odd + "</collision><collision>" +
                                   ball + "</collision></link>");
    ASSERT_EQ(robot.links[0].collision.size(), 1) << shape;
    EXPECT_EQ(robot.links[0].collision[0].shape.kind, Shape::Kind::sphere);
    EXPECT_EQ(robot.links[0].visual.size(), 1) << shape;
    EXPECT_THAT(robot.warnings,
                ElementsAre(HasSubstr("passed over"), HasSubstr(":3:22: link 'a'")));
  }
  expect_refusal(
      "<link name='a'><collision><geometry><sphere radius='-1'/></geometry></collision></link>",
      "radius must be from 0");
}

TEST_F(Urdf, AScaleOfFourNumbersKeepsThree) {
  folder.write("t.obj", tetrahedron);
  const urdf::Robot robot = read(mesh_link("collision", "filename='t.obj' scale='1 1 2 9'"));
  EXPECT_THAT(robot.links[0].collision[0].shape.mesh->vertices, testing::Contains(Vec3{0, 0, 6}));
  EXPECT_THAT(robot.warnings, ElementsAre(HasSubstr("fourth number")));
}

TEST_F(Urdf, AQuaternionTurnsAnOrigin) {
  const auto with = [](const std::string& attributes) {
    return "<link name='a'/><link name='b'/>" +
           joint("j", "a", "b", "fixed", "<origin xyz='0 0 1' " + attributes + "/>");
  };
  const urdf::Robot robot = read(with("quat_xyzw='0 0 0.707 0.707'"));
  EXPECT_LT(norm(robot.links[1].joint.parent_from_joint * Vec3{1, 0, 0} - Vec3{0, 1, 1}), 1e-12);
  EXPECT_THAT(robot.warnings, IsEmpty());
  EXPECT_THAT(read(with("quat_xyzw='0 0 0 1' rpy='1 0 0'")).warnings,
              ElementsAre(HasSubstr("'rpy' is passed over")));
  expect_refusal(with("quat_xyzw='0 0 0 0'"), "no rotation");
}

TEST_F(Urdf, FrictionIsReadInEachDialect) {
  const auto with = [&](const std::string& inside, const std::string& gazebo) {
    return read("<link name='a'>" + inside + "</link>\n<gazebo reference='a'>" + gazebo +
                "</gazebo>");
  };
  const std::string bullet = "<contact><lateral_friction value='0.3'/></contact>";
  for (const urdf::Robot& robot :
       {with(bullet, ""), with("", "<mu1> 0.3 </mu1><mu2>.3</mu2>"), with("", "<mu1 value='0.3'/>"),
        with("",
             "<collision><surface><friction><ode><mu>0.3</mu></ode></friction></surface></"
             "collision>"),
        with("<collision><geometry><sphere radius='1'/></geometry><contact_coefficients "
             "mu='0.3'/></collision>",
             "")}) {
    EXPECT_EQ(robot.links[0].friction, 0.3);
    EXPECT_THAT(robot.warnings, IsEmpty());
  }
  for (const urdf::Robot& robot :
       {with(bullet, "<mu1>1</mu1>"), with("", "<mu1>0.3</mu1><mu2>0</mu2>"),
        with(bullet, "<mu1>${mu}</mu1>")}) {
    EXPECT_EQ(robot.links[0].friction, 0.3);
    EXPECT_THAT(robot.warnings, ElementsAre(testing::ContainsRegex("urdf:3:.*passed over")));
  }
  EXPECT_THAT(read("<link name='a'/><gazebo reference='b'><mu1>1</mu1></gazebo>").warnings,
              ElementsAre(HasSubstr("there is no link 'b'")));
}

TEST_F(Urdf, WhatIsNotSimulatedIsNamedOnceForEachKind) {
  const urdf::Robot robot = read(
      "<link name='a'><colision/>\n"
      "<contact><restitution value='0.5'/><rolling_friction value='0'/></contact></link>\n"
      "<link name='b'><contact><restitution value='0.1'/></contact><contact/></link>\n" +
      joint("j", "a", "b", "revolute",
            "<limit lower='-1' upper='1'/><dynamics stiffness='5'/><calibration rising='1'/>"
            "<safety_controller soft_upper_limit='0.9'/>") +
      "<gazebo reference='a'><gravity>false</gravity><selfCollide>true</selfCollide>"
      "<material>Gazebo/Red</material><sensor><plugin/></sensor></gazebo>");
  EXPECT_THAT(
      robot.warnings,
      ElementsAre(
          HasSubstr(":2:16: link 'a': <colision> in <link> is not simulated"),
          HasSubstr(":3:10: link 'a': <restitution> in <contact> is not simulated (2 places"),
          HasSubstr("link 'b': only the first <contact> in <link> is read"),
          HasSubstr("joint 'j': 'stiffness' of <dynamics>"), HasSubstr("soft limits"),
          HasSubstr("<gravity> in <gazebo>")));
}

TEST_F(Urdf, LeftOverXacroElementsArePassedOver) {
  const urdf::Robot robot = read(
      "<xacro:property name='x' value='${2 * y}'/><link name='a'/>\n"
      "<xacro:macro name='leg'><link name='${side}'/></xacro:macro><xacro:macro name='arm'/>");
  EXPECT_EQ(robot.links.size(), 1);
  EXPECT_THAT(robot.warnings, ElementsAre(HasSubstr(":2:1: 'xacro:property' is raw xacro"),
                                          HasSubstr(":3:1: 'xacro:macro' is raw xacro")));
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
      joint("ball", "a", "b", "spherical", "<origin xyz='1, 2, 3'/>") +
      joint("wheel", "b", "c", "revolute", "<limit lower='1' upper='-1' effort='0'/>") +
      "</robot>" + '\0';
  const urdf::Robot robot = urdf::read(folder.write("r.urdf", text));
  EXPECT_EQ(robot.links[1].collision[0].shape.kind, Shape::Kind::capsule);
  EXPECT_EQ(robot.links[1].collision[0].shape.length, 0.4);
  EXPECT_EQ(robot.links[1].joint.type, Type::spherical);
  EXPECT_EQ(robot.links[1].joint.parent_from_joint.position, (Vec3{1, 2, 3}));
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

TEST_F(Urdf, AnImpossibleInertiaBecomesTheNearestThatCanExist) {
  const urdf::Robot robot = read(with_inertia("1", "ixx='1' iyy='2' izz='5'"));
  EXPECT_EQ(robot.links[0].inertial->moments, (Vec3{2, 3, 5}));
  EXPECT_THAT(robot.warnings, ElementsAre(HasSubstr(":3:1: link 'a': impossible inertia")));

  const urdf::Robot negative = read(with_inertia("1", "ixx='-1' iyy='1' izz='3'"));
  EXPECT_EQ(negative.links[0].inertial->moments, (Vec3{0.5, 2.5, 3}));
  EXPECT_THAT(negative.warnings, ElementsAre(HasSubstr("one is negative")));
  EXPECT_THAT(read(with_inertia("1", "ixx='1' iyy='1' izz='2.001'")).warnings, IsEmpty());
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
