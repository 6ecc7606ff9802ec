#include "runner/jobs/audit.h"

#include "runner/files.h"
#include "runner/jobs/evolve.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

const Host& host() {
  static const Catalogue catalogue = load_plugins({WRIGGLE_ARTEFACTS_PLUGIN});
  static const Host made{catalogue, quiet_host().progress};
  return made;
}

std::vector<std::string> failures(const Value& document) {
  const Value result = audit(document, host());
  std::vector<std::string> names;
  for (const Value& test : result["tests"].items()) {
    if (test["passed"].number() != 0) continue;
    names.push_back(test["name"].text());
    EXPECT_FALSE(test["advice"].text().empty());
  }
  EXPECT_EQ(result["trusted"].number() != 0, names.empty());
  return names;
}

std::vector<std::string> planted(const std::string& flaw) {
  return failures(yaml("{duration: 2, world: {gravity: [0, 0, 0]}, models: {it: {type: flawed, " +
                       flaw + "}}}"));
}

TEST(Audit, PassesAModelWithNoFlaw) { EXPECT_THAT(planted(""), IsEmpty()); }

TEST(Audit, CatchesEnergyFromNowhere) { EXPECT_THAT(planted("spin_up: 1"), ElementsAre("energy")); }

TEST(Audit, CatchesAForceAgainstNothing) {
  EXPECT_THAT(planted("ghost_force: 1"), Contains("momentum"));
  EXPECT_THAT(planted("kick: 0.1"), Contains("momentum"));
}

TEST(Audit, CatchesAResultThatLivesOnItsStep) {
  EXPECT_THAT(planted("step_force: 100"), Contains("refinement"));
}

TEST(Audit, CatchesBulletsOwnPressureAndPassesOurs) {
  const Value ghost =
      load_document(WRIGGLE_SCENES "/muscle/ghost_force.yaml").with("duration", 0.5);
  EXPECT_THAT(failures(ghost), Contains("momentum"));
  EXPECT_THAT(failures(patched(ghost, "models.biped.muscle.type", "cloth")), IsEmpty());
}

TEST(Audit, CatchesBodiesThatAreForcedIntoEachOther) {
  EXPECT_THAT(failures(yaml(R"(
duration: 1
models:
  ground: {type: plane}
  ball: {type: sphere, radius: 0.1, mass: 1, position: [0, 0, 0.1]}
  press:
    {type: box, size: [1, 1, 0.1], position: [0, 0, 0.25],
     controller: {type: playback, actuators: [target.z], keyframes: [[0, 0.25], [1, 0.15]]}}
)")),
              Contains("penetration"));
}

TEST(Audit, CatchesLuck) {
  EXPECT_THAT(failures(yaml(R"(
duration: 3
models:
  ground: {type: plane}
  dome: {type: sphere, radius: 0.3}
  ball: {type: sphere, radius: 0.1, mass: 1, position: [0, 0, 0.4]}
)")),
              ElementsAre("sensitivity"));
}

TEST(Audit, CatchesASquashedSoftBodyAndARunThatDiverges) {
  EXPECT_THAT(failures(yaml("{duration: 1, models: {arm: {type: hydrostat, incompressibility: 1, "
                            "controller: {type: constant, value: 1}}}}")),
              ElementsAre("volume"));
  EXPECT_THAT(planted("ghost_force: 1e12"), Contains(testing::AnyOf("stability", "momentum")));
}

TEST(Audit, BooksWhatEventsWaterAndGuidedBodiesSupply) {
  for (const char* more : {"events=[{at: 0.5, set: {world.gravity: [0, 0, -30]}}]",
                           "models.sea={type: water, position: [0, 0, 3], flow: [1, 0, 0]}",
                           "models.lift={type: box, size: [1, 1, 0.1], position: [0, 0, 0.85], "
                           "controller: {type: playback, actuators: [target.z], interpolation: "
                           "smooth, keyframes: [[0, 0.85], [1, 1.5]]}}"}) {
    EXPECT_THAT(failures(yaml("{duration: 1, models: {ball: {type: sphere, radius: 0.1, mass: 3, "
                              "position: [0, 0, 1]}}}",
                              {more})),
                IsEmpty())
        << more;
  }
}

TEST(Audit, BalancesAFreeSoftBodyAmongRigidOnes) {
  EXPECT_THAT(failures(yaml(R"(
duration: 1
models:
  ground: {type: plane}
  head: {type: box, size: [0.2, 0.2, 0.2], mass: 3, position: [-0.1, 0, 0.1]}
  arm:
    {type: hydrostat, dimensions: 3, segments: 6, width: 0.1, rides_on: head, water: 500,
     position: [0, 0, 0.1], controller: {type: constant, actuators: [left.*], value: 0.3}}
expect: {arm.tip_y: {min: 0}}
)")),
              IsEmpty());
}

TEST(Audit, PassesTheShippedScenesThatAreSound) {
  for (const char* name :
       {"snake/wave", "snake/viscous", "assembly/salamander", "assembly/swimming",
        "shapes/platform", "shapes/water", "hydrostat/push", "muscle/rig", "muscle/elbow",
        "muscle/walk_distance", "muscle/walk_spring", "muscle/walk_cloth"}) {
    EXPECT_THAT(failures(load_document(WRIGGLE_SCENES "/" + std::string(name) + ".yaml")),
                IsEmpty())
        << name;
  }
}

TEST(Audit, MakesEvolvePreferAChampionThatPasses) {
  const std::string scene = R"(
duration: 1
world: {gravity: [0, 0, 0]}
models: {it: {type: flawed}}
evolve:
  genes: {models.it.ghost_force: [0, 0.004]}
  fitness: 1 + it.distance
  optimizer: {type: ga, population: 4, generations: 8}
  finalists: 32
)";
  const auto trusted = [&](int audits) {
    const ScratchFolder folder;
    const Value document = patched(yaml(scene), "evolve.audits", audits);
    return evolve(document, {folder.path}, host())["audit"]["trusted"].number() != 0;
  };
  EXPECT_FALSE(trusted(1));
  EXPECT_TRUE(trusted(32));
}

}  // namespace
}  // namespace wriggle
