// The figure's geometry, against known answers.
#include <gmock/gmock.h>

#include "kinematics/figure/limits.h"
#include "kinematics/figure/reach_space.h"
#include "kinematics/figure/reacher.h"
#include "kinematics/figure/walk.h"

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
