// Soil, against the closed forms and integrals of Wong's Theory of Ground Vehicles.
#include <fmt/format.h>

#include "tests/scenes.h"

namespace wriggle {
namespace {

// Dry sand.
constexpr double kc = 990;
constexpr double kphi = 1528430;
constexpr double exponent = 1.1;
constexpr double cohesion = 1040;
constexpr double friction_angle = 28 * pi / 180;
constexpr double shear_modulus = 0.025;

const std::string plate = R"(
duration: 3
models:
  ground: {type: terrain, size: 2, soil: {preset: dry_sand}}
  it: {type: box, size: [0.3, 0.3, 0.1], mass: 200, position: [0, 0, 0.05]}
)";

/// Gravity rises over 2 s, since a load that is dropped sinks deeper.
std::string loaded_slowly() {
  std::string events = "events=[";
  for (int i = 1; i <= 40; ++i)
    events += fmt::format("{{at: {}, set: {{world.gravity: [0, 0, {}]}}}},", 0.05 * i, -g * i / 40);
  return events + "]";
}

TEST(Soil, APlateSinksAsBekkerSays) {
  for (const double mass : {60, 400}) {
    const auto sunk = finished(plate, {"world.gravity=[0, 0, 0]", loaded_slowly(),
                                       fmt::format("models.it.mass={}", mass)});
    EXPECT_THAT(0.05 - sunk->read("it.z"),
                Close(std::pow(mass * g / 0.09 / (kc / 0.3 + kphi), 1 / exponent), 0.06));
  }
}

constexpr double wheel_radius = 0.25;
constexpr double wheel_width = 0.2;

struct WheelForces {
  double load = 0, pull = 0;
};

/// Over the rim from its lowest point to where it enters the soil (sections 2.5.1 and 2.5.3).
WheelForces bekker_wong(double sinkage, double slip) {
  constexpr int pieces = 400;
  const double entry = std::acos(1 - sinkage / wheel_radius);
  WheelForces sum;
  for (int i = 0; i < pieces; ++i) {
    const double angle = entry * (i + 0.5) / pieces;
    const double depth = wheel_radius * (std::cos(angle) - std::cos(entry));
    const double pressure = (kc / wheel_width + kphi) * std::pow(depth, exponent);
    const double slid =
        wheel_radius * (entry - angle - (1 - slip) * (std::sin(entry) - std::sin(angle)));
    const double shear =
        (cohesion + pressure * std::tan(friction_angle)) * (1 - std::exp(-slid / shear_modulus));
    const double area = wheel_radius * wheel_width * entry / pieces;
    sum.load += area * (pressure * std::cos(angle) + shear * std::sin(angle));
    sum.pull += area * (shear * std::cos(angle) - pressure * std::sin(angle));
  }
  return sum;
}

// A carriage tows the wheel at a set speed and leaves it free to rise and fall. The integrals know
// no rebound.
const std::string test_bed = R"(
duration: 6
models:
  ground: {type: terrain, size: [6, 1], soil: {preset: dry_sand, rebound: 0.0005, cell: 0.01}}
  bed:
    type: assembly
    servo: {damping: 1e6, max_torque: 1e5}
    links:
      rail: {type: box, position: [0, 0, 1.5]}
      carriage: {type: box, position: [0, 0, 1.2], mass: 1}
      fork: {type: box, position: [0, 0, 0.8], mass: 50}
      wheel: {type: cylinder, radius: 0.25, length: 0.2, axis: [0, 1, 0], position: [0, 0, 0.25], mass: 30}
    joints:
      tow: {type: slider, parent: rail, child: carriage, axis: [1, 0, 0], drive: velocity}
      rise: {type: slider, parent: carriage, child: fork, drive: none}
      spin: {parent: fork, child: wheel, axis: [0, 1, 0], drive: velocity}
measures:
  height: {of: bed.angle.rise, reduce: mean, from: 4}
  towing: {of: bed.load.tow, reduce: mean, from: 4}
)";

TEST(Soil, AWheelSinksAndPullsAsTheIntegralsSay) {
  for (const double slip : {0.1, 0.3, 0.6}) {
    Range sinkage{0, wheel_radius};
    while (sinkage.max - sinkage.min > 1e-6) {
      const double middle = (sinkage.min + sinkage.max) / 2;
      (bekker_wong(middle, slip).load < 80 * g ? sinkage.min : sinkage.max) = middle;
    }
    const auto rolled = finished(
        test_bed, {fmt::format("models.bed.controller={{type: constant, value: [0.3, {}]}}",
                               0.3 / (1 - slip) / wheel_radius)});
    EXPECT_THAT(-rolled->read("height"), Close(sinkage.min, 0.15)) << slip;
    EXPECT_THAT(-rolled->read("towing"), Close(bekker_wong(sinkage.min, slip).pull, 0.15)) << slip;
  }
}

TEST(Soil, ARutStaysAndIsFirmerForTheNextPass) {
  const auto twice = finished(
      test_bed,
      {"models.bed.joints.spin.drive=none", "duration=5",
       "models.bed.controller={type: playback, keyframes: [[0, 0.3], [3, 0.3], [3.1, -0.3]]}",
       "measures.first={of: bed.load.tow, reduce: mean, from: 1.5, to: 2.9}",
       "measures.depth={of: bed.angle.rise, reduce: mean, from: 1.5, to: 2.9}"});
  EXPECT_THAT(twice->read("height") / twice->read("depth"),
              testing::AllOf(testing::Gt(1), testing::Lt(1.6)));
  EXPECT_LT(std::abs(twice->read("towing")), 0.7 * twice->read("first"));
}

TEST(Soil, SlipGrowsWithSlopeUntilARoverSticks) {
  const std::string sand = R"(
duration: 4
models:
  ground: {type: terrain, size: [10, 3], soil: {preset: dry_sand, cohesion: 0}}
  it: {type: rover, rest_on: ground, controller: {type: constant, value: 0.3}}
measures:
  speed: {of: it.x, derivative: true, reduce: mean, from: 2}
)";
  const auto slip_at = [&](double slope) {
    const std::string tilted =
        fmt::format("world.gravity=[{}, 0, {}]", -3.71 * std::sin(slope), -3.71 * std::cos(slope));
    return 1 - finished(sand, {tilted})->read("speed") / 0.3;
  };
  EXPECT_LT(slip_at(0), 0.15);
  EXPECT_GT(slip_at(0.3), slip_at(0.15) + 0.05);
  EXPECT_GT(slip_at(friction_angle), 0.9);
}

}  // namespace
}  // namespace wriggle
