#include <fmt/format.h>

#include "models/soft/surface.h"
#include "runner/checking/determinism.h"
#include "runner/files.h"
#include "runner/jobs/audit.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

const std::string balloon = R"(
duration: 1
world: {gravity: [0, 0, 0]}
models:
  it: {type: soft_body, damping: 40}
)";
const std::string sheet = R"(
duration: 1
models:
  floor: {type: plane}
  it: {type: cloth, size: [0.4, 0.4], cell: 0.04, position: [0, 0, 0.002]}
)";

/// A can, as CAD programs write one: long thin triangles, and fans for its ends.
Mesh can(int sides) {
  Mesh mesh;
  for (int i = 0; i < 2 * sides; ++i) {
    const double angle = 2 * pi * (i % sides) / sides;
    mesh.vertices.push_back({0.05 * std::cos(angle), 0.05 * std::sin(angle), i < sides ? 0 : 0.3});
  }
  for (int i = 0; i < sides; ++i) {
    const int next = (i + 1) % sides;
    mesh.triangles.insert(mesh.triangles.end(),
                          {{i, next, sides + next}, {i, sides + next, sides + i}});
    if (i > 0 && next > 0)
      mesh.triangles.insert(mesh.triangles.end(), {{0, next, i}, {sides, sides + i, sides + next}});
  }
  return mesh;
}

/// Each triangle has vertices of its own, which differ in their last digits, and either winding.
std::string as_soup(const Mesh& mesh) {
  std::string text;
  Random random;
  for (const auto& triangle : mesh.triangles) {
    for (const int corner : triangle) {
      const Vec3& v = mesh.vertices[corner];
      text += fmt::format("v {} {} {}\n", v.x + 1e-7 * random.uniform(), v.y, v.z);
    }
    text += random.uniform() < 0.5 ? "f -3 -2 -1\n" : "f -1 -2 -3\n";
  }
  return text;
}

TEST(Remesh, EvensOutSliversAndKeepsTheShapeClosed) {
  for (const int sides : {7, 24, 200}) {
    Mesh mesh = can(sides);
    const double volume = soft::volume_of(mesh.vertices, mesh.triangles);
    soft::remesh(mesh, 0.015);
    EXPECT_THAT(soft::volume_of(mesh.vertices, mesh.triangles), Close(volume, 0.015)) << sides;
    for (const soft::Edge& edge : soft::edges_of(mesh)) {
      ASSERT_TRUE(edge.count == 2 && edge.agrees) << sides;
      const double length = norm(mesh.vertices[edge.a] - mesh.vertices[edge.b]);
      const double height =
          2 * norm(soft::area_of(mesh.vertices, mesh.triangles[edge.triangles[0]])) / length;
      ASSERT_LT(length, 0.025) << sides;
      ASSERT_GT(height, 0.0015) << sides;
    }
  }
}

// A sphere of this material has p·r = Y·(λ² − 1) / λ, with Y = E·t / (1 − ν).
TEST(SoftBody, InflatesAsASphericalShell) {
  const double rest = started(balloon)->read("it.volume");
  for (const double pressure : {1e3, 1e4}) {
    const auto run = finished(balloon, {fmt::format("models.it.pressure={}", pressure)});
    const double stretch = std::cbrt(run->read("it.volume") / rest);
    EXPECT_THAT(1e6 * 0.002 / 0.55 * (stretch * stretch - 1) / stretch,
                Close(pressure * 0.1, 0.02));
    EXPECT_LT(run->read("it.distance"), 1e-12);
    EXPECT_LT(run->read("it.energy"), run->read("it.work"));
  }
}

TEST(SoftBody, TakesAnyWindingAndDoubledVerticesButNoHole) {
  const ScratchFolder folder;
  Mesh mesh = can(12);
  const std::string file = "models.it.file='" + (folder.path / "can.obj").string() + "'";
  write_file(folder.path / "can.obj", as_soup(mesh));
  EXPECT_THAT(started(balloon, {file})->read("it.volume"), Close(3 * 0.05 * 0.05 * 0.3, 0.01));
  const auto run = finished(balloon, {file, "duration=0.3", "models.it.pressure=5000"});
  EXPECT_GT(run->read("it.volume"), 1.1 * 3 * 0.05 * 0.05 * 0.3);
  EXPECT_LT(norm(run->models().totals(0).momentum), 1e-12);
  EXPECT_LT(norm(run->models().totals(0).angular_momentum), 1e-9);

  mesh.triangles.pop_back();
  write_file(folder.path / "can.obj", as_soup(mesh));
  EXPECT_THAT(refusal(balloon, {file, "models.it.pressure=1"}), HasSubstr("needs a closed mesh"));
  EXPECT_GT(started(balloon, {file})->read("it.area"), 0.1);
}

TEST(SoftBody, FloatsAsArchimedesSays) {
  const auto run = finished(
      balloon, {"world=null", "duration=2", "models.it.pressure=3000", "models.it.thickness=0.01",
                "models.it.density=1667", "models.sea={type: water}"});
  EXPECT_THAT(run->read("it.z"), DoubleNear(0, 0.012)) << "it weighs half of what it can displace";
}

TEST(Cloth, StretchesUnderItsOwnWeightAsHookeSays) {
  const auto run = finished(sheet, {"models.floor=null", "world.gravity=[9.81, 0, 0]",
                                    "models.it.poisson_ratio=0", "models.it.damping=60",
                                    "models.it.pins=[{position: [-0.2, 0, 0], size: [0, 1, 0]}]"});
  EXPECT_THAT(run->read("it.advance"), Close(200 * g * 0.4 * 0.4 / (3 * 2e5), 0.03));
}

TEST(Cloth, SagsAsAPlate) {
  const auto run = finished(
      sheet, {"models.floor=null", "world.gravity=[0, 0, -0.5]", "models.it.poisson_ratio=0",
              "models.it.size=[0.44, 0.06]", "models.it.cell=0.02", "models.it.thickness=0.02",
              "models.it.youngs_modulus=1e6", "duration=4", "models.it.damping=60",
              "models.it.self_contact=false",
              "models.it.pins=[{position: [-0.2, 0, 0], size: [0.04, 1, 0]}]",
              "measures.sag={of: it.z, reduce: mean, from: 2}"});
  const double mean = 200 * 0.5 * std::pow(0.41, 4) / (20 * 1e6 * 0.02 * 0.02 / 12) * 0.41 / 0.44;
  EXPECT_THAT(0.002 - run->read("sag"), Close(mean, 0.25));
}

TEST(Cloth, SlidesAsCoulombSaysAndThenStays) {
  const Settings still{"models.it.air=0", "models.it.position=[0, 0, 1]",
                       "models.it.rest_on=floor"};
  Settings thrown = still;
  thrown.emplace_back("models.it.velocity=[1, 0, 0]");
  EXPECT_THAT(finished(sheet, thrown)->read("it.distance"), Close(1 / (2 * 0.6 * g), 0.02));
  Settings slope = still;
  slope.emplace_back("world.gravity=[5, 0, -9.81]");
  const auto run = finished(sheet, slope);
  EXPECT_LT(run->read("it.distance"), 1e-4);
  EXPECT_THAT(run->read("it.touch"), Close(0.16 * 0.2 * g, 0.01));
}

TEST(Cloth, CatchesWhatIsSmallerThanItsCellsOrIsSoftItself) {
  for (const std::string thing :
       {"sphere, radius: 0.012, mass: 0.02", "box, size: [0.02, 0.02, 0.02], mass: 0.02",
        "soft_body, scale: 0.4, cell: 0.02, pressure: 500, youngs_modulus: 1e5",
        "cloth, size: [0.1, 0.1], cell: 0.03",
        ("hydrostat, dimensions: 3, segments: 3, length: 0.1, width: 0.02, fixed: false, "
         "stiffness: "
         "1e5")}) {
    const auto run =
        finished(sheet, {"models.it.position=[0, 0, 0.3]", "duration=0.8",
                         "models.thing={position: [0.013, 0.021, 0.36], type: " + thing + "}",
                         "models.it.pins=[{position: [-0.2, 0, 0], size: [0, 1, 0]}, {position: "
                         "[0.2, 0, 0], size: [0, 1, 0]}]"});
    EXPECT_THAT(run->read("thing.z"), DoubleNear(0.29, 0.05)) << thing;
  }
}

TEST(Cloth, LiesOnTerrainAndOnMeshes) {
  for (const std::string ground :
       {"terrain, size: 2, cell: 0.05, position: [0, 0, 0.36]",
        "mesh, position: [-0.15, 0, 0], file: " WRIGGLE_SCENES "/live/cave.obj"}) {
    const auto run = finished(
        sheet, {"models.it.position=[0, 0, 0.45]", "models.ground={type: " + ground + "}"});
    EXPECT_THAT(run->read("it.z"), DoubleNear(0.35, 0.05)) << ground;
    EXPECT_LT(run->scene().models[1].plugin->ledger()->penetration, 0.005) << ground;
  }
}

TEST(Cloth, FoldsOntoItself) {
  const auto height = [](const std::string& contact) {
    return finished(sheet, {"models.it.size=[0.5, 0.08]", "models.it.cell=0.02",
                            "models.it.thickness=0.004", "models.it.youngs_modulus=5e3",
                            "models.it.orientation=[0, 0.7, 0, 0.714]",
                            "models.it.position=[0, 0, 0.26]", "models.it.self_contact=" + contact})
        ->read("it.z");
  };
  EXPECT_GT(height("true"), height("false") + 0.001);
}

TEST(SoftBodies, TradeMomentumExactlyWithEachOtherAndWithLinks) {
  const auto run = finished(
      balloon, {"duration=0.6",
                "models.it={type: soft_body, pressure: 2000, cell: 0.04, velocity: [1, 0, 0]}",
                "models.arm={type: hydrostat, dimensions: 3, segments: 4, length: 0.3, width: "
                "0.04, fixed: false, "
                "drag: 0, heading: 1.57, position: [0.2, -0.15, 0]}",
                "models.ball={type: sphere, radius: 0.03, mass: 0.1, position: [0.3, 0, 0]}"});
  Vec3 momentum;
  for (int model = 0; model < 3; ++model) momentum += run->models().totals(model).momentum;
  EXPECT_GT(run->read("ball.advance"), 0.02);
  EXPECT_LT(norm(momentum - Vec3{run->models().totals(0).mass, 0, 0}), 1e-10);
}

TEST(SoftBodies, HangALinkFromTheirPinsAndPassTheAuditInBothEngines) {
  const Value scene = yaml(
      sheet, {"duration=0.5", "models.it.position=[0, 0, 0.3]",
              "models.bar={type: box, size: [0.02, 0.4, 0.02], mass: 0.1, position: [0.2, 0, 0.3]}",
              ("models.it.pins=[{position: [-0.2, 0, 0], size: [0, 1, 0]}, "
               "{position: [0.2, 0, 0], size: [0, 1, 0], body: bar}]"),
              "expect={it.z: {min: 0}}"});
  EXPECT_EQ(nondeterminism(scene, builtins()), std::nullopt);
  EXPECT_EQ(nondeterminism(with_setting(scene, "world.engine=bullet"), builtins()), std::nullopt);
  const Value verdict = audit(scene, quiet_host());
  EXPECT_TRUE(verdict["trusted"].number()) << to_text(verdict);
}

TEST(SoftBodies, RefuseWhatTheyCannotBe) {
  EXPECT_THAT(refusal(sheet, {"models.it.cell=0.0001"}), HasSubstr("the limit is 20000"));
  EXPECT_THAT(refusal(sheet, {"models.it.youngs_modulus=1e12"}), HasSubstr("sub-steps a second"));
  EXPECT_THAT(refusal(sheet, {"models.it.pins=[{position: [1, 0, 0]}]"}),
              HasSubstr("nearest node"));
  EXPECT_THAT(refusal(sheet, {"models.it.patches=[{position: [1, 0, 0]}]"}),
              HasSubstr("no triangle"));
}

}  // namespace
}  // namespace wriggle
