// The figure's geometry, against known answers.
#include <gmock/gmock.h>

#include "kinematics/figure/limits.h"
#include "kinematics/figure/reach_space.h"
#include "kinematics/figure/reacher.h"
#include "kinematics/figure/walk.h"
#include "physics/lanes/widest.h"

namespace wriggle::figure {
namespace {

double apart(const Pose& a, const Pose& b) {
  return norm(a.position - b.position) +
         norm(rotation_vector(inverse(a.orientation) * b.orientation));
}

PlanningScene alone(double height = 1.75) {
  const auto figure = std::make_shared<const Figure>(height, 70, Colour{});
  return {figure, standing(*figure, feet_at(*figure, {{1, 2, 0.5}, 2.5}))};
}

TEST(SphericalPolygon, AnOctantHoldsJustThePositiveDirections) {
  const SphericalPolygon octant({1, 1, 1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  Random random;
  for (int i = 0; i < 1000; ++i) {
    const Vec3 v = normalized(Vec3{random.normal(), random.normal(), random.normal()});
    EXPECT_EQ(octant.excess(v) < 0, v.x > 0 && v.y > 0 && v.z > 0);
  }
  EXPECT_NEAR(octant.excess(normalized(Vec3{1, 1, -0.2})), 0.2 / std::sqrt(2.04), 1e-12);
}

TEST(Shoulder, SwingAndTwistGoThereAndBackAndKeepTheArmOutOfTheBack) {
  for (const Side side : sides) {
    const SwingTwist given{normalized(Vec3{0.5, 0.4, 0.2}), -0.7};
    const SwingTwist found = SwingTwist::of(given.turn(side), side);
    EXPECT_NEAR(norm(found.direction - given.direction) + std::abs(found.twist - given.twist), 0,
                1e-12);
  }
  for (const Vec3& free : {Vec3{0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0.4, 0.3, 0.85}}) {
    EXPECT_LT(SwingTwist{normalized(free)}.excess(), 0);
  }
  for (const Vec3& barred : {Vec3{-1, 0, 0}, {0, -1, 0}, {-0.5, 0, 0.85}}) {
    EXPECT_GT(SwingTwist{normalized(barred)}.excess(), 0);
  }
}

TEST(Support, TwoFeetBearWhatIsBetweenThem) {
  const Figure figure(1.75, 70, {});
  const Feet feet = feet_at(figure, {});
  EXPECT_NEAR(Support(figure, feet).margin({}), -figure.sole.min, 1e-12);
  EXPECT_NEAR(Support(figure, {&feet[left], 1}).margin({}), figure.sole_width - feet[left].place.y,
              1e-12);
}

TEST(ControlLayer, EverySampleKeepsTheFeetAndIsFoundAgainFromItsPosture) {
  for (const double height : {1.2, 1.75, 2.1}) {
    const PlanningScene scene = alone(height);
    const Figure& figure = *scene.figure;
    const ReachSpace space(scene, {true, true});
    Random random;
    Configuration sample(layer::count);
    int distant = 0;
    for (int i = 0; i < 200; ++i) {
      space.sample(random, sample);
      const Posture posture = space.posture(sample);
      for (const Figure::Leg& leg : figure.legs) {
        ASSERT_LT(apart(figure.pose_of(posture, leg.foot), figure.pose_of(scene.posture, leg.foot)),
                  1e-9);
      }
      EXPECT_THAT(ControlLayer(figure, posture).start(),
                  testing::Pointwise(testing::DoubleNear(1e-9), sample));
      distant += sample[layer::drop] > 0.1 || sample[layer::bend] > 0.28 ? 1 : 0;
    }
    EXPECT_NEAR(distant, 0.4 * 200, 20);
  }
}

TEST(PostureKernel, AgreesWithSinglePosturesInEveryWidth) {
  const PlanningScene scene = alone(1.6);
  const Figure& figure = *scene.figure;
  const ReachSpace space(scene, {true, true});
  Random random;
  Configuration drawn(layer::count);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    space.sample(random, drawn);
    for (double& value : drawn) value *= 1.2;
    Posture posture(at::count);
    const bool valid = space.state_of(drawn, posture) && broken_limit(figure, posture).empty();
    refused += valid ? 0 : 1;
    std::array<collision::Lanes, layer::count> block;
    collision::interpolate(drawn, drawn, {}, block);
    for (const PostureKernel* kernel : {&baseline_kernel, &WRIGGLE_WIDEST_KERNEL(figure)}) {
      std::array<collision::Lanes, at::count> made;
      ASSERT_EQ(kernel->pose(space.layer(), block.data(), 16, made.data()), valid) << trial;
      if (!valid) continue;
      for (int i = 0; i < at::count; ++i) ASSERT_NEAR(made[i][15], posture[i], 5e-5) << i;
      std::array<collision::Lanes, 3> centre;
      kernel->weigh(figure, made.data(), 16, centre.data());
      const Vec3 found{centre[0][15], centre[1][15], centre[2][15]};
      EXPECT_LT(norm(found - figure.centre_of_mass(posture)), 1e-5);
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(30), testing::Lt(270)));
}

TEST(ReachSpace, ADistanceIsThatOfTheLandmarksWhetherOrNotTheyWereFetched) {
  const PlanningScene scene = alone();
  const ReachSpace space(scene, {true, true});
  const Configuration& start = space.layer().start();
  Configuration turned = start;
  turned[layer::arm(left) + 8] += 0.5;  // About the hand's length, 0.1 m and more from its marks.
  const double single = space.distance(start, turned);
  EXPECT_NEAR(single, 2 * std::sin(0.25) * std::sqrt(2 * (0.1 * 0.1 + 0.03 * 0.03)), 1e-5);

  const ReachSpace other(scene, {true, true});
  Configuration both = turned;
  both.insert(both.end(), start.begin(), start.end());
  other.prefetch(both);
  EXPECT_EQ(other.distance(start, turned), single);
}

TEST(ControlLayer, AStyleNarrowsWhatIsSampled) {
  PlanningScene scene = alone();
  scene.style = {{"right_elbow", {1, 1.2}}};
  const ReachSpace space(scene, {false, true});
  Random random;
  Configuration sample(layer::count);
  for (int i = 0; i < 100; ++i) {
    space.sample(random, sample);
    EXPECT_NEAR(space.posture(sample)[at::elbow(right)], 1.1, 0.1);
  }
}

TEST(Reacher, IsExactAndBendsOnlyForWhatIsLowOrFar) {
  const PlanningScene scene = alone();
  ReachSpace space(scene, {true, true});
  const Pose stance = middle_of(space.layer().feet()).pose();
  Random random;
  for (const Side side : sides) {
    const auto reach = [&](const Vec3& point) {
      HandGoals goals;
      goals[side] = {stance * point};
      const auto found = Reacher(space.layer(), scene).search(goals, space.validity, random);
      if (!found) return Configuration{};
      const Pose tool =
          scene.figure->pose_of(space.posture(found->configuration), scene.figure->arms[side].tool);
      EXPECT_LT(norm(tool.position - stance * point), 1e-9);
      return found->configuration;
    };
    EXPECT_LT(reach({0.5, 0.2 * outward(side), 1.3}).at(layer::bend), 0.15);
    const Configuration low = reach({0.5, 0.2 * outward(side), 0.25});
    EXPECT_GT(low.at(layer::bend) + 2 * low.at(layer::drop), 1);
    EXPECT_THAT(reach({1.6, 0, 1.2}), testing::IsEmpty());
  }
}

TEST(Walk, GoesItsDistanceWithinTheLimitsAndNeverThroughTheFloor) {
  for (const auto& [height, distance, speed] :
       {std::array{1.75, 4.0, 1.0}, {1.5, 0.3, 0.3}, {1.9, 6.0, 1.6}}) {
    const Figure figure(height, 70, {});
    const Clip clip = generated_walk(figure, {}, distance, speed);
    EXPECT_NEAR(middle_of(feet_of(figure, clip.frames.back())).place.x, distance, 1e-9);
    for (const Posture& posture : clip.frames) {
      ASSERT_EQ(broken_limit(figure, posture), "") << speed;
      double lowest = unlimited;
      for (const Figure::Leg& leg : figure.legs) {
        for (const double x : {figure.sole.min, figure.sole.max}) {
          lowest = std::min(
              lowest, (figure.pose_of(posture, leg.foot) * Vec3{x, 0, -figure.ankle_height}).z);
        }
      }
      ASSERT_NEAR(lowest, 0, 1e-9) << speed;
    }
  }
}

}  // namespace
}  // namespace wriggle::figure
