#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "formats/bytes.h"
#include "planners/sampling/attractors.h"
#include "planners/sampling/dynamic_roadmap.h"
#include "planners/sampling/prm.h"
#include "planners/sampling/rrt.h"
#include "planners/sampling/smoothing.h"
#include "planners/sampling/timing.h"

namespace wriggle::sampling {
namespace {

/// A point in a square, with a wall across x = 0 that is open for y within `door`.
class Wall final : public ConfigurationSpace, public Coverable {
 public:
  Wall(double thickness, Range door) : half_(thickness / 2), door_(door) {}

  [[nodiscard]] std::span<const Coordinate> coordinates() const override { return coordinates_; }
  [[nodiscard]] std::size_t checks() const override { return checks_; }

  void check(View batch, std::span<bool> valid) override {
    for (std::size_t i = 0; i < valid.size(); ++i)
      valid[i] = is_free(batch[2 * i], batch[2 * i + 1]);
  }

  bool valid_in_steps(View from, View to, std::size_t steps) override {
    for (std::size_t i = 1; i <= steps; ++i) {
      const double t = static_cast<double>(i) / static_cast<double>(steps);
      if (!is_free(std::lerp(from[0], to[0], t), std::lerp(from[1], to[1], t))) return false;
    }
    return true;
  }

  /// Exact: the edge must be within the door where it enters the wall and where it leaves.
  bool valid_throughout(View from, View to) override {
    if (std::min(from[0], to[0]) > half_ || std::max(from[0], to[0]) < -half_) return true;
    return std::ranges::all_of(std::array{-half_, half_}, [&](double x) {
      const double t = std::clamp((x - from[0]) / (to[0] - from[0]), 0.0, 1.0);
      return is_free(0, std::lerp(from[1], to[1], t));
    });
  }

  void cover(View at, std::vector<Ball>& balls) const override {
    balls.push_back({{at[0], at[1], 0}, 0.01});
  }
  [[nodiscard]] bool occupied(const Ball& ball) const override {
    return std::abs(ball.centre.x) < half_ &&
           (ball.centre.y < door_.min || ball.centre.y > door_.max);
  }

  bool holds(const Path& path) {
    const auto fails = [&](View a, View b) { return !valid_throughout(a, b); };
    return !path.empty() && std::ranges::adjacent_find(path, fails) == path.end();
  }

 private:
  bool is_free(double x, double y) {
    ++checks_;
    return std::abs(x) > half_ || (y > door_.min && y < door_.max);
  }

  std::array<Coordinate, 2> coordinates_{{{"x", {-1, 1}}, {"y", {-1, 1}}}};
  double half_;
  Range door_;
  std::size_t checks_ = 0;
};

const Query across{{-0.5, 0}, {{0.5, 0}}};
constexpr Range high_door{0.7, 0.8};

Path plan(const std::string& planner, Search& search, const Query& query = across) {
  if (planner == "rrt") return rrt(search, query, usual_range(search), usual_goal_bias);
  if (planner == "rrt_connect") return rrt_connect(search, query, usual_range(search));
  if (planner == "attractor_guided") {
    return TaskDatabase{{{query.start, {0, -0.7}, query.goals[0]}}}.plan(search, query,
                                                                         usual_range(search));
  }
  if (planner == "dynamic_roadmap") {
    DynamicRoadmap dynamic({.roadmap = {.nodes = 50}});
    dynamic.prepare(search, query);
    return dynamic.plan(search, query, usual_range(search));
  }
  Roadmap roadmap(search.space);
  return prm(search, query, roadmap, {.nodes = 100, .lazy = planner == "lazy_prm"});
}

class Planners : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(All, Planners,
                         testing::Values("rrt", "rrt_connect", "prm", "lazy_prm",
                                         "attractor_guided", "dynamic_roadmap"),
                         [](const auto& test) { return test.param; });

TEST_P(Planners, FindTheDoorAndSmoothToNearlyTheShortestPath) {
  const double shortest = 2 * std::hypot(0.4, 0.7) + 0.2;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Wall wall(0.2, high_door);
    Search search(wall, {}, {seed});
    const Path path = plan(GetParam(), search);
    ASSERT_TRUE(wall.holds(path));
    const Path shorter = smooth(search, path, 500);
    EXPECT_TRUE(wall.holds(shorter));
    EXPECT_EQ(shorter.front(), across.start);
    EXPECT_EQ(shorter.back(), across.goals[0]);
    EXPECT_GE(length(wall, shorter), shortest);
    EXPECT_LT(length(wall, shorter), 1.05 * shortest);
  }
}

TEST_P(Planners, JumpAThinWallOnlyIfToldToCheckInSteps) {
  for (const EdgeCheck edges : {EdgeCheck::steps, EdgeCheck::final_path, EdgeCheck::continuous}) {
    Wall wall(1e-6, high_door);
    Search search(wall, {.edges = edges}, {});
    const Path path = smooth(search, plan(GetParam(), search, {{-0.51, 0}, {{0.5, 0}}}), 50);
    ASSERT_FALSE(path.empty());
    EXPECT_EQ(wall.holds(path), edges != EdgeCheck::steps);
  }
}

TEST_P(Planners, GiveUpWithinTheBudget) {
  Wall wall(0.2, {2, 3});
  Search search(wall, {.budget = 20000}, {});
  EXPECT_TRUE(plan(GetParam(), search).empty());
  EXPECT_LT(wall.checks(), 21000);
}

TEST_P(Planners, TakeAnyGoalThatCanBeReached) {
  Wall wall(0.2, {2, 3});
  Search search(wall, {}, {});
  const Path path = plan(GetParam(), search, {across.start, {{0.5, 0}, {-0.9, 0.9}}});
  ASSERT_TRUE(wall.holds(path));
  EXPECT_THAT(path.back(), testing::ElementsAre(-0.9, 0.9));
}

TEST_P(Planners, RepeatFromASeed) {
  const auto with = [](std::uint64_t seed) {
    Wall wall(0.2, high_door);
    Search search(wall, {}, {seed});
    return plan(GetParam(), search);
  };
  EXPECT_EQ(with(1), with(1));
  EXPECT_NE(with(1), with(2));
}

TEST(Nodes, NeighboursAreThoseThatAFullScanFinds) {
  Wall wall(0, {});
  Random random;
  Nodes nodes(wall);
  std::vector<int> visible;
  Configuration point(2);
  for (int i = 0; i < 600; ++i) {
    if (i < 500) wall.sample(random, point);  // The last hundred coincide.
    visible.push_back(nodes.add(point));
    if (i % 7 == 0) {
      nodes.hide(visible[i / 2]);
      visible.erase(visible.begin() + i / 2);
    }
  }
  for (int i = 0; i < 20; ++i, wall.sample(random, point)) {
    const auto distance = [&](int node) { return wall.distance(nodes[node], point); };
    std::ranges::partial_sort(visible, visible.begin() + 5, {}, distance);
    const std::span<const int> found = nodes.nearest(point, 5);
    ASSERT_EQ(found.size(), 5);
    for (int k = 0; k < 5; ++k) EXPECT_NEAR(distance(found[k]), distance(visible[k]), 1e-6);
  }
}

const std::string stored = read_bytes(WRIGGLE_STORED "/roadmap-1.txt", 1000);

TEST(Roadmap, AStoredOneIsReadAndWrittenUnchanged) {
  Wall wall(0.2, high_door);
  Roadmap roadmap(wall);
  roadmap.load(stored, "map");
  EXPECT_EQ(roadmap.save(), stored);
  EXPECT_THAT(roadmap.shortest_route(0, std::array{1}).edges, testing::ElementsAre(0));
  roadmap.edges[0].status = Roadmap::Edge::Status::blocked;
  EXPECT_THAT(roadmap.shortest_route(0, std::array{1}).edges, testing::ElementsAre(1, 2, 3));
}

TEST(Roadmap, AStoredOneAnswersWithoutGrowingAndIsNotTrusted) {
  for (const Range door : {high_door, Range{0.2, 0.3}}) {
    Wall wall(0.2, door);
    Roadmap roadmap(wall);
    roadmap.load(stored, "map");
    Search search(wall, {}, {});
    EXPECT_TRUE(wall.holds(prm(search, across, roadmap, {.nodes = 5})));
    EXPECT_EQ(roadmap.nodes.size() == 5, door.min == high_door.min);
  }
}

TEST(Roadmap, DamageIsNamedByItsLine) {
  const auto refusal = [](const std::string& old, const std::string& fresh) -> std::string {
    try {
      const Wall wall(0, {});
      Roadmap(wall).load(std::string(stored).replace(stored.find(old), old.size(), fresh), "map");
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_THAT(refusal("roadmap 1", "roadmap 2"),
              testing::StartsWith("map:1:1: the file has format 2"));
  EXPECT_EQ(refusal("y\n", "z\n"), "map:4:1: the file has 'z' where this plan has 'y'");
  EXPECT_EQ(refusal("0 -0.95", "0 nan"), "map:10:1: expected 2 numbers");
  EXPECT_EQ(refusal("4 1\n", "4 5\n"), "map:17:1: there is no node 5");
  EXPECT_EQ(refusal("4 1\n", "4"), "map:17:1: the file is cut off");
}

TEST(Attractors, AreTheCornersOfAPath) {
  const Wall wall(0, {});
  EXPECT_EQ(fit_lines(wall, {{0, 0}, {0.5, 0.01}, {1, 0}, {1, 0.4}, {1, 1}}, 0.05),
            (Path{{0, 0}, {1, 0}, {1, 1}}));
}

TEST(Attractors, StoredOnesLeadStraightThroughTheDoor) {
  const std::string text = read_bytes(WRIGGLE_STORED "/attractors-1.txt", 1000);
  Wall wall(0.2, high_door);
  TaskDatabase database;
  database.load(wall, text, "file");
  EXPECT_EQ(database.save(wall), text);
  Search search(wall, {}, {});
  EXPECT_TRUE(wall.holds(database.plan(search, across, usual_range(search))));
  EXPECT_LT(wall.checks(), 100);
}

TEST(DynamicRoadmap, ItsCellsCloseAndOpenEdgesAsADoorMoves) {
  DynamicRoadmap roadmap({.roadmap = {.nodes = 600, .neighbours = 10}, .cell = 0.04});
  std::vector<std::size_t> blocked;
  for (const Range door : {Range{-2, 2}, {0.4, 0.8}, {-0.8, -0.4}, {-2, 2}}) {
    Wall wall(0.3, door);
    Search search(wall, {}, {});
    roadmap.prepare(search, across);
    EXPECT_TRUE(wall.holds(roadmap.plan(search, across, 0.2)));
    EXPECT_FALSE(roadmap.fell_back);
    EXPECT_TRUE(blocked.empty() || wall.checks() < 200);
    blocked.push_back(roadmap.blocked);
  }
  EXPECT_THAT(blocked, testing::ElementsAre(0, testing::Gt(300), testing::Gt(300), 0));
}

// Here y is time, and the wall is open only for a while.
TEST(Spacetime, WaitsForTheDoorAndNeverGoesBackOrTooFast) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Wall wall(0.2, {0.4, 0.6});
    Search search(wall, {.budget = 100'000}, {seed});
    const Path path = spacetime_rrt(search, {-0.5, -1}, {0.5, 1}, 2);
    ASSERT_TRUE(wall.holds(path));
    for (std::size_t i = 1; i < path.size(); ++i) {
      EXPECT_LE(std::abs(path[i][0] - path[i - 1][0]), 2 * (path[i][1] - path[i - 1][1]) + 1e-12);
    }
    EXPECT_THAT(spacetime_rrt(search, {-0.5, -1}, {0.5, 1}, 0.9), testing::IsEmpty());
  }
}

TEST(MinimumJerk, CornersAreRoundedAndTheSpeedIsABell) {
  Wall wall(0.2, {0.3, 0.9});
  Search search(wall, {}, {});
  const Path round = round_corners(search, {{-0.5, 0}, {-0.5, 0.6}, {0.5, 0.6}, {0.5, 0}});
  ASSERT_TRUE(wall.holds(round));
  for (std::size_t i = 2; i < round.size(); ++i) {
    const double straight = wall.distance(round[i - 2], round[i]);
    EXPECT_GT(straight, 0.98 * length(wall, {round[i - 2], round[i - 1], round[i]}));
  }
  const Path frames = ease(wall, {{0, 0}, {1, 0}}, 1, 0.01);
  const std::size_t middle = frames.size() / 2;
  EXPECT_NEAR(frames[middle + 1][0] - frames[middle][0],
              1.875 / static_cast<double>(frames.size() - 1), 1e-5);
  EXPECT_LT(frames[1][0], 1e-5);
}

TEST(Timing, AStraightMoveTakesWhatItsSlowestJointNeeds) {
  const std::array paces{Pace{1, 2}, Pace{10, 10}};
  EXPECT_NEAR(time_path({{0, 0}, {3, 3}}, paces, 0.01).times.back(), 3.5, 1e-9);
  EXPECT_NEAR(time_path({{0, 0}, {1, 1}, {1, 1}, {3, 3}}, paces, 0.01).times.back(), 3.5, 1e-9);
  EXPECT_NEAR(time_path({{0, 0}, {0.125, 0}}, paces, 0.01).times.back(), 0.5, 1e-9);
  EXPECT_EQ(time_path({{1, 1}, {1, 1}}, paces, 0.01).times.size(), 1);
}

TEST(Timing, KeepsToTheLimitsAndPassesEveryWaypoint) {
  Random random;
  Path path{{0, 0}};
  for (int i = 0; i < 12; ++i) path.push_back({path[i][0] + random.uniform(), random.uniform()});
  const std::array paces{Pace{1, 3}, Pace{0.5, 4}};
  constexpr double period = 0.01;
  const auto [times, values] = time_path(path, paces, period);
  EXPECT_TRUE(std::ranges::includes(values, path));
  for (std::size_t j = 0; j < 2; ++j) {
    double before = 0;
    for (std::size_t i = 1; i < times.size(); ++i) {
      const double speed = (values[i][j] - values[i - 1][j]) / (times[i] - times[i - 1]);
      ASSERT_LE(std::abs(speed), paces[j].speed + 1e-9);
      ASSERT_LE(std::abs(speed - before), 2 * paces[j].acceleration * period + 1e-9);
      before = speed;
    }
    EXPECT_LE(std::abs(before), paces[j].acceleration * period);
  }
}

}  // namespace
}  // namespace wriggle::sampling
