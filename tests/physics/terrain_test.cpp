// Height fields and their contacts, against closed forms and against planes.
#include "physics/collision/height_surface.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

template <class Height>
HeightField field_of(int count, double cell, const Height& height) {
  HeightField field{count, count, cell, 2 * cell};
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < count; ++column) {
      field.heights.push_back(static_cast<float>(
          height(column * cell - field.size().x / 2, row * 2 * cell - field.size().y / 2)));
    }
  }
  field.lowest = std::ranges::min(field.heights);
  field.highest = std::ranges::max(field.heights);
  return field;
}

TEST(HeightSurface, APlaneIsExact) {
  const HeightField field = field_of(9, 0.5, [](double x, double y) { return 0.25 * x - y; });
  HeightSurface surface(field);
  Random random;
  for (int i = 0; i < 100; ++i) {
    const auto [point, normal] = *surface.at(random.uniform(-2, 2), random.uniform(-4, 4));
    EXPECT_NEAR(point.z, 0.25 * point.x - point.y, 1e-12);
    EXPECT_NEAR(norm(normal - normalized(Vec3{-0.25, 1, 1})), 0, 1e-12);
  }
  EXPECT_FALSE(surface.at(2.001, 0));
  EXPECT_NEAR(surface.cast({-9, 0, 1}, {9, 0, -1})->point.x, 0, 1e-6);
  EXPECT_FALSE(surface.cast({-9, 0, 1}, {9, 0, 1}));
}

TEST(HeightSurface, RoughGroundHasNoCreaseAndItsNormalsAreTrue) {
  Random random;
  const HeightField field = field_of(9, 0.5, [&](double, double) { return random.uniform(); });
  HeightSurface surface(field);
  constexpr double tiny = 1e-7;
  for (int i = 0; i < 200; ++i) {
    const double x = i % 2 == 0 ? 0.5 * (i % 7 - 3) : random.uniform(-1.9, 1.9);
    const double y = i % 2 == 1 ? i % 7 - 3 : random.uniform(-3.9, 3.9);
    const HeightSurface::Spot before = *surface.at(x - tiny, y - tiny);
    const HeightSurface::Spot after = *surface.at(x + tiny, y + tiny);
    EXPECT_LT(norm(after.normal - before.normal), 1e-4);
    EXPECT_NEAR(dot(normalized(after.point - before.point), after.normal), 0, 1e-4);
  }
}

TEST(HeightSurface, ItsCoverIsNeverUnderTheSurface) {
  Random random;
  for (const double noise : {1e-3, 0.1, 1.0}) {
    const HeightField field = field_of(21, 0.25, [&](double x, double y) {
      return std::sin(x) + y / 3 + noise * random.uniform();
    });
    HeightSurface surface(field);
    for (int i = 0; i < 3000; ++i) {
      const Vec3 centre{random.uniform(-2, 2), random.uniform(-4, 4), 0};
      const HeightSurface::Spot cover = surface.cover(centre, {0.3, 0.3, 0});
      const Vec3 point =
          surface.at(centre.x + random.uniform(-0.3, 0.3), centre.y + random.uniform(-0.3, 0.3))
              ->point;
      ASSERT_LE(dot(point - cover.point, cover.normal), 1e-3 * noise) << noise;
    }
  }
}

TEST(HeightSurface, ItBendsNoMoreSharplyThanItsCoverSays) {
  Random random;
  constexpr double step = 1e-4;
  for (const double noise : {0.0, 1e-2, 1.0}) {
    const HeightField field = field_of(21, 0.25, [&](double x, double y) {
      return std::sin(x) + x * y / 3 + noise * random.uniform();
    });
    HeightSurface surface(field);
    for (int i = 0; i < 5000; ++i) {
      const Vec3 centre{random.uniform(-2.4, 2.4), random.uniform(-4.9, 4.9), 0};
      const double heading = random.uniform(-pi, pi);
      const HeightSurface::Spot here = *surface.at(centre.x, centre.y);
      const HeightSurface::Spot there =
          *surface.at(centre.x + step * std::cos(heading), centre.y + step * std::sin(heading));
      ASSERT_LE(norm(there.normal - here.normal) / norm(there.point - here.point),
                surface.cover(centre, {step, step, 0}).curvature)
          << noise;
    }
  }
}

TEST(HeightSurface, ItsAnswersDoNotDependOnEarlierQuestions) {
  Random random;
  const HeightField field = field_of(21, 0.25, [&](double, double) { return random.uniform(); });
  HeightSurface used(field);
  for (int i = 0; i < 2000; ++i) {
    const Vec3 at{random.uniform(-2.5, 2.5), random.uniform(-1, 1), random.uniform(0, 2)};
    ASSERT_EQ(used.at(at.x, at.y)->normal, HeightSurface(field).at(at.x, at.y)->normal);
    ASSERT_EQ(used.cover(at, {0.1, 0.1, 0}).point,
              HeightSurface(field).cover(at, {0.1, 0.1, 0}).point);
  }
}

TEST(HeightSurface, ACliffDoesNotOvershoot) {
  const HeightField field = field_of(9, 0.5, [](double x, double) { return x > 0 ? 3 : 0; });
  HeightSurface surface(field);
  for (int i = -99; i < 100; ++i) {
    EXPECT_THAT(surface.at(0.02 * i, 0.3)->point.z, testing::AllOf(testing::Ge(0), testing::Le(3)));
  }
}

const std::string level = R"(
duration: 2
models:
  ground: {type: terrain, size: 16}
  it: {type: sphere, mass: 1, rest_on: ground, friction: 0.3}
)";

const std::vector<std::string> lying{
    "models.it={type: sphere, radius: 0.1, mass: 1, rest_on: ground}",
    "models.it={type: box, size: [0.5, 0.3, 0.2], mass: 1, rest_on: ground}",
    "models.it={type: cylinder, radius: 0.2, length: 0.2, mass: 1, rest_on: ground}",
    "models.it={type: cylinder, length: 0.4, orientation: [1, 0, 0, 1], mass: 1, rest_on: ground}",
    "models.it={type: capsule, length: 0.4, orientation: [1, 0, 0, 1], mass: 1, rest_on: ground}"};

TEST(Terrain, EachShapeMovesOnLevelGroundAsOnAPlaneAndIsNeverBumped) {
  for (const std::string& shape : lying) {
    Settings settings{shape, "models.it.velocity=[1.6, 1.2, 0]", "models.it.friction=0.3",
                      "measures.bump={of: it.z, derivative: true, abs: true, reduce: max}"};
    const auto on_terrain = finished(level, settings);
    settings.emplace_back("models.ground={type: plane}");
    const auto on_plane = finished(level, settings);
    EXPECT_NEAR(on_terrain->read("it.z"), 0.1, 2e-4) << shape;
    EXPECT_THAT(on_terrain->read("it.distance"), Close(on_plane->read("it.distance"), 0.01))
        << shape;
    EXPECT_LT(on_terrain->read("bump"), on_plane->read("bump") + 0.01) << shape;
  }
}

TEST(Terrain, ABallRollsDownASlopeAtFiveSeventhsOfTheSlidingRate) {
  const auto rolled = finished(level, {"models.ground.slope=0.2"});
  EXPECT_THAT(rolled->read("it.distance") / std::cos(0.2),
              Close(5.0 / 7 * g * std::sin(0.2) * 2 * 2 / 2, 0.01));
}

TEST(Terrain, RollingOverHillsKeepsItsEnergy) {
  for (const std::string& shape : {lying[0], lying[3]}) {
    const auto rolling = started(
        level,
        {shape, "models.ground={type: terrain, size: 16, mounds: {at: [[3, 0, 2]], height: 0.1}}",
         "models.it.velocity=[2, 0, 0]", "models.it.spin=[0, 20, 0]", "duration=3"});
    const double energy = rolling->read("it.energy");
    rolling->run_to_end();
    EXPECT_GT(rolling->read("it.x"), 4) << shape;
    EXPECT_THAT(rolling->read("it.energy"), Close(energy, 0.02)) << shape;
  }
}

TEST(Terrain, ACliffStopsEachShapeAtAnySpeed) {
  for (const std::string& shape : lying) {
    for (const std::string speed : {"2", "8"}) {
      const auto thrown =
          finished(level, {shape, "models.ground.steps={count: 1, height: 2}",
                           "models.ground.cell=0.05", "models.it.position=[-1, 0.02, 0]",
                           "models.it.friction=0", "models.it.velocity=[" + speed + ", 0, 0]",
                           "measures.farthest={of: it.x, reduce: max}"});
      EXPECT_LT(thrown->read("farthest"), 0) << shape << speed;
      EXPECT_GT(thrown->read("farthest"), -0.3) << shape << speed;
    }
  }
}

TEST(Terrain, ASheetFallingFastStaysOnTop) {
  const auto dropped = finished(
      level, {"models.it={type: box, size: [0.4, 0.4, 0.002], mass: 1, position: [0, 0, 3]}",
              "models.it.velocity=[0, 0, -30]"});
  EXPECT_NEAR(dropped->read("it.z"), 0.001, 3e-4);
}

TEST(Terrain, APlankLiesAcrossRocksThatNoCornerTouches) {
  const auto laid = finished(
      level, {"models.ground={type: terrain, size: 4, cell: 0.02, rocks: {height: 0.5, at: "
              "[[-0.5, 0.1, 0.2], [-0.5, -0.3, 0.2], [0.5, 0, 0.2]]}}",
              "models.it={type: box, size: [1.6, 0.7, 0.04], mass: 1, rest_on: ground}"});
  EXPECT_NEAR(laid->read("it.z"), 0.12, 2e-3);
  EXPECT_LT(laid->read("it.speed"), 1e-3);
}

TEST(Terrain, TheSceneFindsItsHeightAndNormal) {
  const auto scene = started(level, {"models.ground.slope=0.3", "models.ground.position=[0, 0, 5]",
                                     "models.ground.heading==pi/2"});
  const RayHit hit = *scene->world().ground(0.33, 2);
  EXPECT_NEAR(hit.point.z, 5 + 2 * std::tan(0.3), 1e-6);
  EXPECT_NEAR(hit.normal.y, -std::sin(0.3), 1e-5);
  EXPECT_FALSE(scene->world().ground(9, 0));
  EXPECT_THAT(refusal(level, {"models.it.position=[20, 0, 0]"}), testing::HasSubstr("is above"));
}

// Gentle hills take a shortcut to the one place of contact, and sharp ones do not.
TEST(Terrain, ARollingBallNeitherSinksNorHovers) {
  for (const std::string hills :
       {"{height: 0.3, wavelength: 8}", "{height: 0.04, wavelength: 0.8}"}) {
    const auto simulation =
        started(level, {"models.ground.cell=0.1", "models.ground.hills=" + hills,
                        "models.it.radius=0.1", "models.it.velocity=[0.4, 0.2, 0]"});
    const Body& ground = *simulation->world().find("ground");
    HeightSurface surface(*ground.info().parts[0].shape.field);
    const Pose field_from_world = inverse(ground.pose() * ground.info().parts[0].body_from_part);
    for (int step = 1; !simulation->finished(); ++step) {
      simulation->step();
      if (step % 60 != 0) continue;
      const Vec3 centre = field_from_world * simulation->world().find("it")->pose().position;
      double nearest = unlimited;
      for (int i = -30; i <= 30; ++i) {
        for (int j = -30; j <= 30; ++j) {
          nearest = std::min(
              nearest,
              norm(surface.at(centre.x + 0.002 * i, centre.y + 0.002 * j)->point - centre));
        }
      }
      EXPECT_NEAR(nearest, 0.1, 3e-4) << hills << " at step " << step;
    }
  }
}

}  // namespace
}  // namespace wriggle
