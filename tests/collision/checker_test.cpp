#include "kinematics/collision/checker.h"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btCylinderShape.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <wriggle/bullet.h>

#include <algorithm>

#include "kinematics/jacobian_ik.h"
#include "tests/kinematics/trees.h"

namespace wriggle::collision {
namespace {

using kinematics::Frame;
using kinematics::JointTree;
using kinematics::random_pose;
using Kind = Shape::Kind;
using Values = std::vector<double>;

Shape random_shape(int kind, Random& random) {
  const auto size = [&] { return random.uniform(0.02, 0.2); };
  auto cloud = std::make_shared<Mesh>();
  for (int i = 0; i < 60; ++i) {
    cloud->vertices.push_back(Vec3{0.1, 0, 0} + size() * kinematics::random_vector(random) / 2);
  }
  return {static_cast<Kind>(1 + kind % 5), {size(), size(), size()}, size() / 2, size(), cloud};
}

/// A shape as Bullet has it: a core, and how far the surface lies beyond that.
struct Reference {
  explicit Reference(const Shape& shape) {
    if (shape.kind == Kind::box) {
      core = std::make_unique<btBoxShape>(to_bullet(shape.size / 2));
    } else if (shape.kind == Kind::cylinder) {
      core = std::make_unique<btCylinderShapeZ>(
          btVector3(shape.radius, shape.radius, shape.length / 2));
    } else {
      const Vec3 end{0, 0, shape.kind == Kind::capsule ? shape.length / 2 : 0};
      auto hull = std::make_unique<btConvexHullShape>();
      for (const Vec3& point :
           shape.kind == Kind::mesh ? shape.mesh->vertices : std::vector{end, -end}) {
        hull->addPoint(to_bullet(point), false);
      }
      core = std::move(hull);
      rounding = shape.kind == Kind::mesh ? 0 : shape.radius;
    }
    core->setMargin(0);
  }

  std::unique_ptr<btConvexShape> core;
  double rounding = 0;
};

/// A tree with a shape on every frame, among shapes of every kind.
struct Clutter {
  explicit Clutter(Random& random) : tree(kinematics::odd_tree(random)) {
    for (int i = 0; i < 12; ++i) {
      const int frame = i < std::ssize(tree.frames) ? i : -1;
      const Part part{random_shape(i + static_cast<int>(random.below(2)), random),
                      random_pose(random, frame < 0 ? 0.6 : 0.15)};
      objects.push_back({.frame = frame, .parts = prepare({&part, 1})});
      references.emplace_back(part.shape);
    }
  }

  /// Frames 0 and 3 are fixed to their parents.
  static int body_of(int frame) { return frame == 0 ? -1 : frame == 3 ? 2 : frame; }
  static bool neighbours(int a, int b) { return std::max(a, b) < 7 && std::abs(a - b) <= 2; }

  [[nodiscard]] Checker checker() const { return {tree, objects, neighbours}; }

  Values posture(Random& random) const {
    return kinematics::random_posture(tree, Values(tree.variables.size()), random);
  }

  /// The least distance by Bullet's own GJK, or 0.
  [[nodiscard]] double distance(const Values& state) const {
    const std::vector<Pose> poses = tree.poses(state);
    const auto placed = [&](const Object& object) {
      return to_bullet((object.frame < 0 ? Pose{} : poses[object.frame]) *
                       object.parts[0].object_from_part);
    };
    double least = unlimited;
    for (int a = 0; a < 12; ++a) {
      for (int b = 0; b < a; ++b) {
        if (neighbours(a, b) || body_of(objects[a].frame) == body_of(objects[b].frame)) continue;
        btGjkEpaSolver2::sResults result{};
        if (!btGjkEpaSolver2::Distance(references[a].core.get(), placed(objects[a]),
                                       references[b].core.get(), placed(objects[b]), {1, 0, 0},
                                       result) &&
            result.status == btGjkEpaSolver2::sResults::Penetrating) {
          return 0;
        }
        if (result.status != btGjkEpaSolver2::sResults::Separated) continue;
        least = std::min(least, result.distance - references[a].rounding - references[b].rounding);
      }
    }
    return std::max(least, 0.0);
  }

  JointTree tree;
  std::vector<Object> objects;
  std::vector<Reference> references;
};

Values between(const Values& from, const Values& to, double fraction) {
  Values state = from;
  for (std::size_t i = 0; i < state.size(); ++i) state[i] += fraction * (to[i] - from[i]);
  return state;
}

TEST(Checker, AgreesWithBulletOnEveryInstructionSet) {
  constexpr double clearance = 0.01;
  constexpr std::size_t count = 75;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    Random random;
    std::array<int, 2> seen{};
    for (int scene = 0; scene < 12; ++scene) {
      const Clutter clutter(random);
      Checker checker = clutter.checker();
      checker.keep_clear(clearance);

      // Half the scenes get states along an edge, where remembered axes do most of the work.
      const Values from = clutter.posture(random);
      const Values to = between(from, clutter.posture(random), 0.3);
      std::vector<Values> states;
      Values batch;
      for (std::size_t i = 0; i < count; ++i) {
        states.push_back(scene % 2 == 0 ? clutter.posture(random)
                                        : between(from, to, 1.0 * i / count));
        batch.insert(batch.end(), states[i].begin(), states[i].end());
      }
      std::array<bool, count> free{};
      checker.check(batch, free);
      for (std::size_t i = 0; i < count; ++i) {
        const double expected = clutter.distance(states[i]);
        double least = unlimited;
        for (const Proximity& near : checker.near(states[i], 10))
          least = std::min(least, near.distance);
        ASSERT_NEAR(least, expected, 2e-5) << hwy::TargetName(target);
        if (std::abs(expected - clearance) < 2e-5) continue;
        ASSERT_EQ(free[i], expected > clearance) << hwy::TargetName(target);
        ++seen[free[i] ? 1 : 0];
      }
    }
    EXPECT_GT(std::ranges::min(seen), 100);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Checker, AProofAgreesWithVeryFineSteps) {
  Random random;
  std::array<int, 2> seen{};
  for (int scene = 0; scene < 40; ++scene) {
    const Clutter clutter(random);
    Checker checker = clutter.checker();
    for (int edge = 0; edge < 40; ++edge) {
      const Values from = clutter.posture(random);
      const Values to = between(from, clutter.posture(random), random.uniform());
      if (!checker.is_free(from) || !checker.is_free_in_steps(from, to, 3)) continue;
      const bool proven = checker.is_free_throughout(from, to);
      checker.keep_clear(proven ? 0 : 1e-4);
      EXPECT_EQ(checker.is_free_in_steps(from, to, 10000), proven);
      checker.keep_clear(0);
      ++seen[proven ? 1 : 0];
    }
  }
  EXPECT_GT(std::ranges::min(seen), 10);
}

/// A ball of radius 1 cm that slides along x, and one obstacle.
Checker slider_and(const Shape& obstacle, const Pose& world_from_obstacle, const Vec3& base = {}) {
  JointTree tree;
  kinematics::append(tree, Frame::Joint::slider, {base}, {1, 0, 0});
  const Part ball{{.kind = Kind::sphere, .radius = 0.01}};
  const Part other{obstacle};
  return {tree,
          {{"ball", 0, {}, prepare({&ball, 1})},
           {"obstacle", -1, world_from_obstacle, prepare({&other, 1})}}};
}

const Shape sheet{.kind = Kind::box, .size = {1e-4, 1, 1}};

TEST(Checker, StepsJumpASheetButAProofDoesNot) {
  Checker checker = slider_and(sheet, {{0.55, 0, 0}});
  EXPECT_TRUE(checker.is_free_in_steps(Values{0}, Values{1}, 10));
  EXPECT_EQ(checker.checks(), 10);
  EXPECT_FALSE(checker.is_free_throughout(Values{0}, Values{1}));
  EXPECT_TRUE(checker.is_free_throughout(Values{0}, Values{0.5398}));
  checker.move(1, {{0.55, 0.5101, 0}});
  EXPECT_TRUE(checker.is_free_throughout(Values{0}, Values{1}));
}

TEST(Checker, APlaneIsAHalfSpace) {
  Checker checker = slider_and({.kind = Kind::plane}, {{}, rotation({0, 1, 0}, pi / 2)});
  EXPECT_TRUE(checker.is_free(Values{0.0101}));
  EXPECT_FALSE(checker.is_free(Values{0.0099}));
  EXPECT_FALSE(checker.is_free(Values{-100}));
  const Proximity near = checker.near(Values{0.5}, 1).at(0);
  EXPECT_NEAR(near.distance, 0.49, 1e-6);
  EXPECT_LT(norm(near.point - Vec3{0.49, 0, 0}) + norm(near.away - Vec3{1, 0, 0}), 1e-6);
}

TEST(Checker, ClearanceYieldsWhereAnEndHasLess) {
  Checker checker = slider_and(sheet, {{0.01 + 5e-5, 0, 0}});
  checker.keep_clear(0.1);
  EXPECT_FALSE(checker.is_free(Values{-0.09}));
  checker.keep_clear(0.1, std::array{Values{-0.04}});
  EXPECT_TRUE(checker.is_free(Values{-0.021}));
  EXPECT_FALSE(checker.is_free(Values{-0.019}));
}

TEST(Checker, IsAsExactFarFromTheOrigin) {
  Checker checker = slider_and(sheet, {{1e5 + 0.51, 0, 0}}, {1e5, 0, 0});
  EXPECT_TRUE(checker.is_free(Values{0.49994}));
  EXPECT_FALSE(checker.is_free(Values{0.49996}));
}

TEST(Checker, AFlatMeshCollides) {
  const auto flat = std::make_shared<Mesh>(Mesh{{{0, -1, -1}, {0, 1, -1}, {0, 0, 1}}});
  Checker checker = slider_and({.kind = Kind::mesh, .mesh = flat}, {});
  EXPECT_TRUE(checker.is_free(Values{0.0101}));
  EXPECT_FALSE(checker.is_free(Values{-0.0099}));
}

}  // namespace
}  // namespace wriggle::collision
