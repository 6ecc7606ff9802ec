// Trees of every kind of joint, against Bullet's own dynamics and against relativity.
#include <BulletDynamics/Featherstone/btMultiBody.h>
#include <gtest/gtest.h>
#include <wriggle/bullet.h>
#include <wriggle/random.h>

#include "physics/engine.h"

namespace wriggle {
namespace {

Vec3 any_vector(Random& random) { return {random.normal(), random.normal(), random.normal()}; }

TreePlan random_tree(Random& random, TreePlan::Root root) {
  TreePlan plan{.root = root, .placement = {.velocity = any_vector(random)}};
  for (int i = 0; i < 9; ++i) {
    const Pose place{any_vector(random),
                     rotation(normalized(any_vector(random)), random.uniform(0, 3))};
    const Shape box{.kind = Shape::Kind::box,
                    .size = {random.uniform(0.1, 1), random.uniform(0.1, 1), 0.3}};
    plan.links.push_back(
        {.name = std::to_string(i),
         .tree_from_link = place,
         .parts = {{.shape = box, .body_from_part = {0.2 * any_vector(random), place.orientation}}},
         .mass = random.uniform(0.5, 3),
         .parent = i == 0 ? -1 : static_cast<int>(random.uniform(0, i)),
         .joint = {static_cast<JointPlan::Kind>(i % 4), any_vector(random), any_vector(random)}});
  }
  return plan;
}

std::vector<double> rates_of(const btMultiBody& body) {
  return {body.getVelocityVector(), body.getVelocityVector() + 6 + body.getNumDofs()};
}

// The root's velocity is left out if it floats, since the step also corrects its momentum.
TEST(Tree, AStepChangesItsRatesAsBulletsOwnPassWould) {
  Random random;
  const WorldSettings settings;
  for (int trial = 0; trial < 40; ++trial) {
    const bool floats = trial % 2 == 0;
    const std::unique_ptr<Engine> engine = make_engine(settings);
    const std::vector<Link*> links =
        engine->add(random_tree(random, floats ? TreePlan::Root::free : TreePlan::Root::fixed));
    // Joints with any armature are never slowed for gaining energy.
    for (Link* link : links) {
      for (Axis& axis : link->axes()) axis.armature = 1e-20;
    }
    auto& body = const_cast<btMultiBody&>(*bullet_body(*links[0]));
    for (int step = 0; step < 60; ++step) {
      for (int i = 0; Link * link : links) {
        const Vec3 force = 20 * any_vector(random);
        const Vec3 torque = 5 * any_vector(random);
        link->apply_force(force, link->centre_of_mass());
        link->apply_torque(torque);
        const btVector3 with_weight = to_bullet(force + link->info().mass * settings.gravity);
        i == 0 ? body.addBaseForce(with_weight) : body.addLinkForce(i - 1, with_weight);
        i == 0 ? body.addBaseTorque(to_bullet(torque))
               : body.addLinkTorque(i - 1, to_bullet(torque));
        ++i;
      }
      const std::vector<double> before = rates_of(body);
      btAlignedObjectArray<btScalar> numbers;
      btAlignedObjectArray<btVector3> vectors;
      btAlignedObjectArray<btMatrix3x3> matrices;
      body.setLinearDamping(0);
      body.setAngularDamping(0);
      body.computeAccelerationsArticulatedBodyAlgorithmMultiDof(settings.dt(), numbers, vectors,
                                                                matrices, false, false, false);
      body.clearForcesAndTorques();
      const std::vector<double> expected = rates_of(body);
      std::ranges::copy(before, const_cast<btScalar*>(body.getVelocityVector()));

      engine->advance();
      const std::vector<double> found = rates_of(body);
      for (std::size_t i = floats ? 6 : 0; i < found.size(); ++i) {
        ASSERT_NEAR(found[i], expected[i], 1e-10) << "trial " << trial << ", step " << step;
      }
    }
  }
}

/// The angles of a chain after its motors have rolled it up against itself, in flight.
std::vector<double> rolled_up(const Vec3& velocity) {
  TreePlan plan{.placement = {.velocity = velocity}, .self_collision = true};
  for (int i = 0; i < 7; ++i) {
    plan.links.push_back(
        {.name = std::to_string(i),
         .tree_from_link = {{0, 0, 0.2 * i}},
         .parts = {{.shape = {.kind = Shape::Kind::capsule, .radius = 0.03, .length = 0.2}}},
         .mass = 1,
         .parent = i - 1,
         .joint = {.anchor = {0, 0, 0.2 * i - 0.1}, .axis = {0, 1, 0}}});
  }
  const std::unique_ptr<Engine> engine = make_engine({.gravity = {}});
  const std::vector<Link*> links = engine->add(plan);
  for (Link* link : std::span(links).subspan(1))
    link->axes()[0].drive = {.target = 1.3, .stiffness = 5, .damping = 2};
  for (int step = 0; step < 600; ++step) {
    engine->collide();
    engine->advance();
  }
  EXPECT_FALSE(engine->touches().empty());
  std::vector<double> angles;
  for (Link* link : std::span(links).subspan(1)) angles.push_back(link->axes()[0].angle);
  return angles;
}

TEST(Tree, TouchesItselfAlikeAtAnySpeed) {
  const std::vector<double> at_rest = rolled_up({});
  const std::vector<double> flying = rolled_up({300, -100, 50});
  for (std::size_t i = 0; i < at_rest.size(); ++i) EXPECT_NEAR(flying[i], at_rest[i], 1e-4);
}

}  // namespace
}  // namespace wriggle
