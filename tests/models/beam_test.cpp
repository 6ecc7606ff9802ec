// A hydrostat with a Young's modulus, against the theory of rods.
#include <fmt/format.h>

#include "models/hydrostat/settings.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

constexpr double modulus = 2e5;
constexpr double length = 0.5;
constexpr double radius = 0.025;
constexpr double area = pi * radius * radius;
constexpr double bending = modulus * area * radius * radius / 4;

const std::string cantilever = R"(
duration: 6
world: {gravity: [0, 0, 0]}
models:
  arm: {type: hydrostat, dimensions: 3, length: 0.5, width: 0.05, youngs_modulus: 2e5, drag: 5, self_contact: false}
)";

class Beam : public testing::TestWithParam<std::pair<int, int>> {
 protected:
  static std::unique_ptr<Simulation> start(Settings settings) {
    settings.push_back(fmt::format("models.arm.dimensions={}", GetParam().first));
    settings.push_back(fmt::format("models.arm.segments={}", GetParam().second));
    return started(cantilever, settings);
  }
  static std::unique_ptr<Simulation> rest(const Settings& settings) {
    auto run = start(settings);
    run->run_to_end();
    return run;
  }
};
INSTANTIATE_TEST_SUITE_P(OfAnyCells, Beam,
                         testing::Values(std::pair(3, 20), std::pair(3, 160), std::pair(2, 20),
                                         std::pair(2, 80)));

TEST_P(Beam, SagsAndSwingsAsEulerAndBernoulliSay) {
  const double sag = 1000 * area * 0.02 * std::pow(length, 4) / (8 * bending);
  const double found = rest({"world.gravity=[0, 0.02, 0]"})->read("arm.tip_y");
  const double period = 2 * pi / 3.516 * length * length * std::sqrt(1000 * area / bending);
  const double swing =
      period_of(*start({"world.gravity=[0, 0.02, 0]", "models.arm.drag=0"}), "arm.tip_y", sag);
  RecordProperty("sag", fmt::format("{:.4f}", found / sag));
  RecordProperty("period", fmt::format("{:.4f}", swing / period));
  EXPECT_THAT(found, Close(sag, 0.03));
  EXPECT_THAT(swing, Close(period, 0.02));
}

// Mattiasson (1981) has these for a load of 3 EI / L².
TEST_P(Beam, BendsAsTheElastica) {
  const auto run =
      rest({fmt::format("models.arm.tip_force=[0, {}, 0]", 3 * bending / (length * length))});
  RecordProperty("across", fmt::format("{:.4f}", run->read("arm.tip_y") / length / 0.60325));
  EXPECT_THAT(run->read("arm.tip_y"), Close(0.60325 * length, 0.02));
  EXPECT_THAT(length - run->read("arm.tip_x"), Close(0.25442 * length, 0.02));
}

TEST_P(Beam, StretchesAsHookeSays) {
  const auto run =
      rest({"duration=3", fmt::format("models.arm.tip_force=[{}, 0, 0]", 0.002 * modulus * area)});
  RecordProperty("stretch", fmt::format("{:.4f}", (run->read("arm.tip_x") / length - 1) / 0.002));
  EXPECT_THAT(run->read("arm.tip_x") - length, Close(0.002 * length, 0.04));
}

class Bar : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(OfAnyCells, Bar, testing::Values(20, 160));

TEST_P(Bar, StoresTheEnergyOfARoundOneWhenTwisted) {
  const int segments = GetParam();
  const auto run = started(cantilever, {fmt::format("models.arm.segments={}", segments)});
  const double turn = 0.1;
  hydrostat::Settings s;
  s.dimensions = 3;
  s.segments = segments;
  s.length = length;
  s.width = 2 * radius;
  Snapshot state = run->save();
  std::vector<double>& tissue =
      std::ranges::find(state.fields, "models.arm:tissue", &Snapshot::Field::name)->values;
  for (int ring = 0; ring <= segments; ++ring) {
    for (int node = 0; node < 4; ++node) {
      const Vec3 place = rotation({1, 0, 0}, turn * ring / segments) * s.place(ring, node);
      for (int axis = 0; axis < 3; ++axis)
        tissue[(3 * node + axis) * (segments + 1) + ring] = place[axis];
    }
  }
  run->restore(state);
  EXPECT_THAT(run->read("arm.energy"), Close(2 * bending / 3 * turn * turn / (2 * length), 0.01));
}

}  // namespace
}  // namespace wriggle
