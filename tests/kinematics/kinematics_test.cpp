#include <gtest/gtest.h>

#include "kinematics/jacobian_ik.h"
#include "kinematics/limb.h"
#include "tests/kinematics/trees.h"

namespace wriggle::kinematics {
namespace {

using enum Frame::Joint;
using Values = std::vector<double>;

constexpr Vec3 x{1, 0, 0};
constexpr Vec3 y{0, 1, 0};
constexpr Vec3 z{0, 0, 1};

double difference(const Pose& a, const Pose& b) {
  const Pose error = inverse(a) * b;
  return std::max(norm(error.position), norm(rotation_vector(error.orientation)));
}

/// Unit links along x that turn about z. The last frame is the tip.
JointTree planar_chain(int links, Range limits = {-3, 3}) {
  JointTree tree;
  for (int i = 0; i < links; ++i) append(tree, hinge, {i == 0 ? Vec3{} : x}, z, limits);
  append(tree, fixed, {x});
  return tree;
}

/// An industrial arm, whose elbow may be set off from the line of the upper arm.
JointTree arm(double elbow_offset = 0) {
  JointTree tree;
  append(tree, fixed, {{0.2, -0.1, 0.3}, rotation(x, 0.4)});
  for (const Vec3& axis : {z, y, z}) append(tree, hinge, {}, axis);
  append(tree, hinge, {{elbow_offset, 0, 0.4}}, y, {-2.5, 2.5});
  append(tree, hinge, {{-elbow_offset, 0, 0.1}}, z);
  append(tree, hinge, {0.3 * z}, y, {-2, 2});
  append(tree, hinge, {0.1 * z}, z);
  append(tree, fixed, {{0.02, 0, 0.1}, rotation(y, 1)});
  return tree;
}

/// A ball at the hip, a knee that bends one way, and an ankle of three hinges.
JointTree leg() {
  JointTree tree;
  append(tree, fixed, {z});
  append(tree, ball, {0.1 * y, rotation(z, 0.3)}, z, {-1.5, 1.5});
  append(tree, hinge, {-0.45 * z}, y, {0, 2.5});
  append(tree, hinge, {-0.4 * z}, z, {-1, 1});
  for (const Vec3& axis : {y, x}) append(tree, hinge, {}, axis, {-1, 1});
  append(tree, fixed, {{0.1, 0, -0.05}});
  return tree;
}

int tip_of(const JointTree& tree) { return static_cast<int>(tree.frames.size()) - 1; }

TEST(JointTree, APlanarChainIsWhereTrigonometrySays) {
  const Vec3 tip = planar_chain(2).poses(Values{0.3, 0.9}).back().position;
  EXPECT_NEAR(tip.x, std::cos(0.3) + std::cos(1.2), 1e-14);
  EXPECT_NEAR(tip.y, std::sin(0.3) + std::sin(1.2), 1e-14);
}

TEST(JointTree, TheJacobianMatchesFiniteDifferences) {
  Random random;
  const JointTree tree = odd_tree(random);
  const Values values = random_posture(tree, Values(tree.variables.size()), random);
  const std::vector<Pose> poses = tree.poses(values);
  for (const int frame : {5, 6}) {
    const std::vector<Twist> columns = tree.jacobian(values, poses, frame, poses[frame] * x);
    for (std::size_t i = 0; i < values.size(); ++i) {
      Values nudged = values;
      nudged[i] += 1e-7;
      const Pose moved = tree.poses(nudged)[frame];
      const Vec3 turn = rotation_vector(moved.orientation * inverse(poses[frame].orientation));
      EXPECT_LT(norm((moved * x - poses[frame] * x) / 1e-7 - columns[i].linear), 1e-5);
      EXPECT_LT(norm(turn / 1e-7 - columns[i].angular), 1e-5);
    }
  }
}

TEST(JointTree, RestrictingItLeavesTheOtherJointsWhereTheyWere) {
  Random random;
  const JointTree tree = odd_tree(random);
  const Values values = random_posture(tree, Values(tree.variables.size()), random);
  const auto poses = tree.restricted(std::array{5, 0}, values).poses(Values{values[5], values[0]});
  for (std::size_t i = 0; i < poses.size(); ++i) {
    EXPECT_LT(difference(poses[i], tree.poses(values)[i]), 1e-12);
  }
}

TEST(JacobianIk, SolvesReachablePosesWithinTheLimits) {
  Random random;
  for (const JointTree& tree : {arm(0.08), leg()}) {
    const Values rest(7);
    for (int i = 0; i < 100; ++i) {
      const Pose goal = tree.poses(random_posture(tree, rest, random)).back();
      const Task task{tip_of(tree), goal.position, goal.orientation};
      const IkResult result = search_ik(tree, {&task, 1}, rest, random);
      ASSERT_TRUE(result.solved);
      EXPECT_LE(difference(tree.poses(result.values).back(), goal), 1e-6);
      for (std::size_t k = 0; k < 7; ++k) {
        EXPECT_GE(result.values[k], tree.variables[k].limits.min);
        EXPECT_LE(result.values[k], tree.variables[k].limits.max);
      }
    }
  }
}

TEST(JacobianIk, StopsAtALimitAsNearAsItCan) {
  const Task task{1, y};
  const IkResult result = solve_ik(planar_chain(1, {-1, 1}), {&task, 1}, Values{0});
  EXPECT_FALSE(result.solved);
  EXPECT_EQ(result.values[0], 1);
}

TEST(JacobianIk, ALowerPriorityGetsOnlyWhatIsLeft) {
  // The tip is to be 1 from the second joint's goal at most, but is asked to be 3 from it.
  const JointTree tree = planar_chain(3);
  for (const int first : {0, 1}) {
    const std::array tasks{Task{2, Vec3{1, 1, 0}, {}, first},
                           Task{3, Vec3{1, -2, 0}, {}, 1 - first}};
    const IkResult result = solve_ik(tree, tasks, Values{0.1, 0.5, -0.5}, {.iterations = 1000});
    EXPECT_FALSE(result.solved);
    EXPECT_LT(result.errors[first], 1e-3);
    EXPECT_NEAR(result.errors[1 - first], 2, 0.02);
  }
}

TEST(JacobianIk, SpareJointsKeepClearOfAnObstacle) {
  const JointTree tree = planar_chain(4);
  const Task task{4, Vec3{2.5, 0, 0}};
  const Values start{1, -0.6, -0.8, -0.6};
  const Vec3 post = tree.poses(solve_ik(tree, {&task, 1}, start).values)[2].position + 0.05 * y;
  const auto near = [&](std::span<const double> values, double clearance) {
    const Vec3 joint = tree.poses(values)[2].position;
    const Nearness found{2, -1, joint, normalized(joint - post), norm(joint - post)};
    return found.distance < clearance ? std::vector{found} : std::vector<Nearness>{};
  };
  const IkResult result = solve_ik(tree, {&task, 1}, start, {.near = near, .clearance = 0.3});
  EXPECT_TRUE(result.solved);
  EXPECT_GE(norm(tree.poses(result.values)[2].position - post), 0.27);
}

Pose base_from_tip(const JointTree& tree, std::span<const double> values) {
  const std::vector<Pose> poses = tree.poses(values);
  return inverse(poses.front()) * poses.back();
}

TEST(Limb, EverySolutionIsExactAndOneIsThePostureItself) {
  Random random;
  for (const JointTree& tree : {arm(), arm(0.08), leg()}) {
    const Limb limb = Limb::find(tree, tip_of(tree), x).value();
    for (int i = 0; i < 300; ++i) {
      Limb::Angles angles{};
      std::ranges::copy(random_posture(tree, angles, random), angles.begin());
      const Pose goal = base_from_tip(tree, angles);
      const Limb::Angles again = limb.solve(goal, limb.posture_of(angles)).value();
      for (std::size_t k = 0; k < 7; ++k) EXPECT_NEAR(again[k], angles[k], 1e-7);
      for (unsigned branch = 0; branch < Limb::branches; ++branch) {
        const auto other = limb.solve(goal, {random.uniform(-pi, pi), branch});
        EXPECT_LT(difference(base_from_tip(tree, other.value_or(again)), goal), 1e-12);
      }
    }
  }
}

TEST(Limb, StaysExactWhenStraightAndInGimbalLock) {
  const JointTree tree = arm();
  const Limb limb = Limb::find(tree, tip_of(tree)).value();
  for (const double tiny : {0.0, 1e-12, 1e-8, 1e-5}) {
    for (const Values& values :
         {Values{0, tiny, 0, tiny, 0, tiny, 0}, Values{1, 1, 1, tiny, 1, 1, 1},
          Values{1, tiny, 2, 1, -1, tiny, 1}, Values{1, pi, 0, tiny, 0, 0, 0}}) {
      const Pose goal = base_from_tip(tree, values);
      EXPECT_LT(difference(base_from_tip(tree, limb.solve(goal, {0.7}).value()), goal), 1e-9);
    }
  }
}

TEST(Limb, AtNoSwivelTheElbowPointsAlongThePole) {
  const JointTree tree = leg();
  const Limb limb = Limb::find(tree, tip_of(tree), x).value();
  const Vec3 knee = tree.poses(limb.search({{0.1, 0.1, -0.75}}, {}).value())[2].position;
  EXPECT_GT(knee.x, 0.2);
  EXPECT_NEAR(knee.y, 0.1, 1e-9);
}

TEST(Limb, TheSearchSwivelsNoFurtherThanItMust) {
  const JointTree tree = arm();
  const Limb limb = Limb::find(tree, tip_of(tree)).value();
  const Limb::Angles start{0.2, 1, 0.1, 1.2, 0, 0.5, 0};
  const Limb::Posture posture = limb.posture_of(start);
  const Pose goal = base_from_tip(tree, start);
  const auto elbow = [&](const Limb::Angles& angles) { return tree.poses(angles)[4].position; };
  const auto clear = [&](const Limb::Angles& at) { return norm(elbow(at) - elbow(start)) > 0.1; };
  const Limb::Angles found = limb.search(goal, posture, clear).value();
  EXPECT_NEAR(norm(elbow(found) - elbow(start)), 0.103, 0.003);
  EXPECT_TRUE(limb.within_limits(found));
  EXPECT_LT(difference(base_from_tip(tree, found), goal), 1e-9);
}

TEST(Limb, RefusesWhatItCannotSolve) {
  JointTree tree = arm();
  EXPECT_FALSE(Limb::find(tree, tip_of(tree))->search({2 * x}, {}));
  EXPECT_FALSE(Limb::find(tree, 5));
  tree.frames[7].parent_from_joint.position.x = 0.05;  // The wrist's axes no longer meet.
  EXPECT_FALSE(Limb::find(tree, tip_of(tree)));
}

}  // namespace
}  // namespace wriggle::kinematics
