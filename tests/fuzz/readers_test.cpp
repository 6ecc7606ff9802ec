// A short, seeded share of what scripts/fuzz does, for every build.
#include <gmock/gmock.h>
#include <wriggle/random.h>

#include <array>
#include <cstring>
#include <limits>

#include "tests/fuzz/targets.h"

namespace wriggle::fuzz {
namespace {

using testing::HasSubstr;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

class Reader : public testing::TestWithParam<std::string> {};

TEST_P(Reader, AcceptsItsSamplesAndSurvivesChangesToThem) {
  const Target& target = targets().at(GetParam());
  const std::vector<std::string> samples = target.samples();
  for (const std::string& sample : samples) EXPECT_EQ(target.feed(sample), "");

  const std::array<std::string, 10> pieces{"",   "-",  "e308", "0",    "\n",
                                           "\"", "{[", ",",    "\xFF", "\xF8\x7F"};
  Random random;
  int refused = 0;
  for (int i = 0; i < 300; ++i) {
    std::string bytes = samples[random.below(samples.size())];
    const std::string& piece = pieces[random.below(pieces.size())];
    bytes.replace(random.below(bytes.size()), i % 2 == 0 ? piece.size() : random.below(3), piece);
    EXPECT_NO_THROW(refused += target.feed(bytes).empty() ? 0 : 1) << i;
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 300);
}

std::vector<std::string> names() {
  std::vector<std::string> all;
  for (const auto& [name, target] : targets()) all.push_back(name);
  return all;
}

INSTANTIATE_TEST_SUITE_P(Each, Reader, testing::ValuesIn(names()),
                         [](const auto& test) { return test.param; });

TEST(Gltf, PartsThatDoNotFitAreNamed) {
  const Target& target = targets().at("rig");
  const auto said = [&](const std::string& old, const std::string& fresh) {
    std::string text = target.samples()[0];
    return target.feed(text.replace(text.find(old), old.size(), fresh));
  };
  EXPECT_THAT(said("inverseBind", "other"), HasSubstr("skins.0 has no 'inverseBindMatrices'"));
  EXPECT_THAT(said("\"count\": 3", "\"count\": 4"), HasSubstr("accessors.0 reaches beyond"));
  EXPECT_THAT(said("\"children\": [1]", "\"children\": [0]"), HasSubstr("nodes.0 lies in a ring"));
}

/// What is said of a stored file with a true checksum, in which a field's first number is `value`.
std::string forged(const std::string& reader, const std::string& field, double value) {
  const Target& target = targets().at(reader);
  for (std::string bytes : target.samples()) {
    const std::size_t at = bytes.find(field);
    if (at == std::string::npos) continue;
    std::memcpy(&bytes[at + field.size() + sizeof(std::uint32_t)], &value, sizeof value);
    return target.feed(bytes);
  }
  return "no sample has this field";
}

TEST(Forged, ImpossibleCountsAndIndicesAreRefused) {
  for (const double value : {-2.0, 1e300, not_a_number}) {
    for (const char* field : {"simulation:steps", "models.snake:reached", "world:contacts",
                              "setting:models.snake.locked"}) {
      EXPECT_THAT(forged("state", field, value), HasSubstr("input: the state does not fit"))
          << field << " " << value;
    }
    EXPECT_THAT(forged("checkpoint", "evolution:notables", value), HasSubstr("impossible"));
    EXPECT_THAT(forged("checkpoint", "optimizer:genomes", value), HasSubstr("do not fit"));
  }
  EXPECT_THAT(forged("state", "simulation:cut_off", 1), HasSubstr("impossible"));
}

TEST(Forged, ABodyThatIsNowhereIsRefused) {
  for (const double value : {1e300, not_a_number})
    EXPECT_THAT(forged("state", "world:roots", value), HasSubstr("impossible")) << value;
}

}  // namespace
}  // namespace wriggle::fuzz
