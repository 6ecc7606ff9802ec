// Contacts in lanes against single runs, and the independence of a lane's bits.
#include <hwy/targets.h>
#include <wriggle/random.h>

#include "physics/lanes/kernel.h"
#include "tests/physics/worlds.h"

namespace wriggle {
namespace native {
/// One lane at a time in plain `float`, as a GPU would run it.
extern const LaneKernel one_lane_kernel;
}  // namespace native

namespace {

using ShapeKind = Shape::Kind;

constexpr std::array solids{ShapeKind::sphere, ShapeKind::capsule, ShapeKind::cylinder,
                            ShapeKind::box, ShapeKind::mesh};

/// About `size` across.
Shape shape_of(ShapeKind kind, double size) {
  Shape shape{kind, size * Vec3{1, 0.8, 0.6}, 0.3 * size, 0.7 * size};
  if (kind != ShapeKind::mesh) return shape;
  Mesh prism;
  for (int i = 0; i < 10; ++i) {
    prism.vertices.push_back(size * Vec3{0.5 * std::cos(i * 0.4 * pi), 0.5 * std::sin(i * 0.4 * pi),
                                         i < 5 ? -0.3 : 0.3});
  }
  shape.mesh = std::make_shared<Mesh>(prism);
  return shape;
}

Shape ground_of(const std::function<double(double, double)>& height, double cell = 0.05) {
  HeightField field{.columns = 121, .rows = 81, .cell_x = cell, .cell_y = cell};
  for (int row = 0; row < field.rows; ++row) {
    for (int column = 0; column < field.columns; ++column)
      field.heights.push_back(static_cast<float>(height((column - 60) * cell, (row - 40) * cell)));
  }
  field.lowest = std::ranges::min(field.heights);
  field.highest = std::ranges::max(field.heights);
  return {.kind = ShapeKind::height_field, .field = std::make_shared<HeightField>(field)};
}

/// Where the link that `build` returns ends up, in a single run and in lanes.
std::array<Vec3, 2> ends_of(const std::function<const Link*(Engine&)>& build, int steps) {
  std::array<Vec3, 2> ends;
  for (const Stepper stepper : {Stepper::single, Stepper::lanes}) {
    const std::unique_ptr<Engine> world = make_engine({});
    const Link* link = build(*world);
    run(*world, steps, stepper);
    ends[static_cast<int>(stepper)] = link->centre_of_mass();
  }
  return ends;
}

TEST(LaneContacts, EveryShapeComesToRestOnEveryLevelTop) {
  const Shape level = ground_of([](double, double) { return 0; });
  for (const Shape& below : {Shape{ShapeKind::plane}, level, shape_of(ShapeKind::box, 2),
                             shape_of(ShapeKind::cylinder, 3), shape_of(ShapeKind::mesh, 2)}) {
    for (const ShapeKind kind : solids) {
      const double top = below.kind == ShapeKind::cylinder ? 1.05 : below.size.z / 2;
      const Quat lying = rotation({1, 0, 0}, kind == ShapeKind::capsule ? pi / 2 : 0.03);
      const auto drop_onto = [&](const Shape& ground, double depth) {
        return [&, depth](Engine& world) {
          add_solid(world, ground, {{100, 0, -depth}}, 0);
          return add_solid(world, shape_of(kind, 0.2), {{100.1, 0.05, 0.15}, lying}, 1);
        };
      };
      const Vec3 single = ends_of(drop_onto({ShapeKind::plane}, 0), 360)[0];
      const Vec3 lanes = ends_of(drop_onto(below, top), 360)[1];
      EXPECT_LT(norm(single - lanes), 2e-3) << int(kind) << " on " << int(below.kind);
      EXPECT_NEAR(lanes.z, kind == ShapeKind::cylinder ? 0.07 : 0.06, 3e-4)
          << int(kind) << " on " << int(below.kind);
    }
  }
}

TEST(LaneContacts, EveryPairOfShapesCollidesAndKeepsItsMomentum) {
  for (const ShapeKind first : solids) {
    for (const ShapeKind second : solids) {
      const std::unique_ptr<Engine> world = make_engine({.gravity = {}});
      const Link* a = add_solid(*world, shape_of(first, 0.2), {{0, 0, -0.3}}, 1, {}, {0, 0, 2});
      const Link* b = add_solid(*world, shape_of(second, 0.3), {{0, 0, 0.1}}, 3);
      run(*world, 60, Stepper::lanes);
      for (const Link* link : {a, b}) {
        EXPECT_NEAR(link->velocity_at(link->centre_of_mass()).z, 0.5, 0.03)
            << int(first) << " into " << int(second);
      }
    }
  }
}

TEST(LaneContacts, ShapesRollAndSlideOverHillsAsInSingleRuns) {
  const Shape hills = ground_of(
      [](double x, double y) { return -0.3 * x + 0.04 * std::sin(2 * x) * std::cos(1.5 * y); });
  for (const ShapeKind kind : solids) {
    const auto [single, lanes] = ends_of(
        [&](Engine& world) {
          add_solid(world, hills, {{}, rotation({0, 0, 1}, 0.2)}, 0);
          const bool flat = kind == ShapeKind::box || kind == ShapeKind::mesh;
          const Quat lying = flat ? rotation({0, 1, 0}, 0.3) : rotation({1, 0, 0}, pi / 2);
          return add_solid(world, shape_of(kind, 0.2), {{-1.5, 0, 0.53}, lying}, 1,
                           {.friction = 0.15});
        },
        300);
    EXPECT_GT(single.x, -1);
    EXPECT_LT(norm(single - lanes), 0.02) << int(kind);
  }
}

TEST(LaneContacts, ARockHoldsUpAPlankAndAStepStopsAWheel) {
  const auto [plank_single, plank] = ends_of(
      [](Engine& world) {
        add_solid(world,
                  ground_of([](double x, double y) { return std::hypot(x, y) < 0.16 ? 0.1 : 0; }),
                  {}, 0);
        return add_solid(world, block({0.8, 0.5, 0.04}), {{0, 0, 0.13}}, 1);
      },
      120);
  EXPECT_NEAR(plank.z, plank_single.z, 3e-3);
  const auto [wheel_single, wheel] = ends_of(
      [](Engine& world) {
        add_solid(world, ground_of([](double x, double) { return x > 0.49 ? 0.1 : 0; }), {}, 0);
        world.set_gravity({1, 0, -gravity});
        return add_solid(world, {ShapeKind::cylinder, {}, 0.2, 0.2},
                         {{0.2, 0, 0.2}, rotation({1, 0, 0}, pi / 2)}, 1);
      },
      480);
  EXPECT_NEAR(wheel.x, wheel_single.x, 0.01);
  EXPECT_NEAR(wheel.z, 0.2, 0.003);
}

/// A limb of every shape and joint that thrashes in water, on rough ground beside a wall.
std::unique_ptr<Engine> thrashing(int seed) {
  static const Shape ground =
      ground_of([](double x, double y) { return 0.03 * std::sin(25 * x) * std::sin(20 * y); });
  Random random{static_cast<std::uint64_t>(seed)};
  std::unique_ptr<Engine> world = make_engine({});
  add_solid(*world, ground, {}, 0, {.friction = random.uniform(0.3, 1)});
  add_solid(*world, block({2, 0.2, 1}), {{0, 0.25, 0}}, 0);
  world->add_fluid({.level = 0.08});
  TreePlan plan{.placement = {{{0, 0, 0.15}}}, .self_collision = true};
  for (int i = 0; i < 6; ++i) {
    plan.links.push_back(
        {.name = std::to_string(i),
         .tree_from_link = {{0.16 * i, 0, 0}},
         .parts = {{shape_of(solids[i % 5], 0.1)}},
         .mass = random.uniform(0.5, 1),
         .surface = {.directional = i == 2 ? std::optional(DirectionalFriction{}) : std::nullopt},
         .parent = i - 1,
         .joint = {i == 3 ? JointPlan::Kind::ball : JointPlan::Kind::hinge,
                   {0.16 * i - 0.08, 0, 0}}});
  }
  const std::vector<Link*> links = world->add(plan);
  for (Link* link : links) {
    for (Axis& axis : link->axes()) {
      axis.drive = {
          .target = random.uniform(-2.5, 2.5), .stiffness = 20, .damping = 1, .max_force = 3};
      axis.limits = {-2, 2};
      axis.dry_friction = seed % 3 == 0 ? 0.1 : 0;
    }
  }
  world->add_tendon({.path = {{links[0], {}}, {links[5], {}}}, .target = 0.7, .stiffness = 50});
  return world;
}

std::vector<Vec3> ends_in(const native::LaneKernel* kernel, const std::vector<int>& seeds) {
  std::vector<std::unique_ptr<Engine>> worlds;
  worlds.reserve(seeds.size());
  for (const int seed : seeds) worlds.push_back(thrashing(std::abs(seed)));
  const std::unique_ptr<WorldLanes> lanes = make_world_lanes(*worlds[0], kernel);
  for (std::size_t k = 0; k < seeds.size(); ++k) {
    if (seeds[k] < 0) worlds[k]->links().back()->apply_torque({automatic, 0, 0});
    EXPECT_TRUE(lanes->fits(*worlds[k]));
    lanes->load(k, *worlds[k]);
  }
  lanes->advance(240);
  std::vector<Vec3> ends;
  for (std::size_t k = 0; k < seeds.size(); ++k) {
    EXPECT_EQ(lanes->diverged(k), seeds[k] < 0);
    lanes->show(k, *worlds[k]);
    ends.push_back(worlds[k]->links().back()->centre_of_mass());
  }
  return ends;
}

TEST(LaneBits, DependOnNoNeighbourNotEvenOneThatIsNaN) {
  const std::vector<Vec3> together = ends_in(nullptr, {1, 2, 3, -4, 5, 6, 7, 8, 9, 10, 11, 12});
  EXPECT_NE(together[0], together[1]);
  for (const int seed : {1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12})
    EXPECT_EQ(ends_in(nullptr, {seed})[0], together[seed - 1]) << seed;
}

TEST(LaneBits, DependOnNoWidth) {
  if (HWY_ARCH_X86 && (hwy::SupportedTargets() & HWY_AVX2) == 0) GTEST_SKIP() << "no FMA";
  const std::vector<int> seeds{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
  EXPECT_EQ(ends_in(&native::one_lane_kernel, seeds), ends_in(nullptr, seeds));
}

TEST(LaneBits, ALaneThatIsLoadedAgainRemembersNothing) {
  const std::unique_ptr<Engine> world = thrashing(1);
  const std::unique_ptr<WorldLanes> lanes = make_world_lanes(*world);
  lanes->load(0, *thrashing(2));
  lanes->advance(100);
  lanes->load(0, *world);
  lanes->advance(240);
  lanes->show(0, *world);
  EXPECT_EQ(world->links().back()->centre_of_mass(), ends_in(nullptr, {1})[0]);
}

}  // namespace
}  // namespace wriggle
