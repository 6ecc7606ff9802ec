#include "formats/bvh.h"

#include "tests/scenes.h"
#include "tests/scratch.h"

namespace wriggle {
namespace {

const std::string arm = R"(HIERARCHY
ROOT upper arm
{
  OFFSET 9 9 9
  CHANNELS 5 Yposition Zrotation Xposition Xrotation Zposition
  JOINT fore
  {
    OFFSET 0 2 0
    CHANNELS 1 Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: .5
0 0 0 0 0 0
20 90 10 90 30 90
)";

class Bvh : public testing::Test {
 protected:
  bvh::Motion read(const std::string& text) { return bvh::read(folder_.write("a.bvh", text)); }

  static std::string with(const std::string& old, const std::string& fresh) {
    return std::string(arm).replace(arm.find(old), old.size(), fresh);
  }

 private:
  Scratch folder_;
};

TEST_F(Bvh, ChannelsApplyInTheirOrderHoweverTheFileIsSpelt) {
  for (const std::string& text :
       {arm, "\xEF\xBB\xBF" + arm + "\r\n\n", with("arm\n{", "arm {"),
        with("Frames: 2", "frames:2"), with("Time: ", "Time : "), with(" .5", " 0,5"),
        with(" .5", "0,5"), bvh::to_text(read(arm))}) {
    const bvh::Motion motion = read(text);
    EXPECT_EQ(motion.joints[0].name, "upper arm");
    EXPECT_EQ(motion.frame_time, 0.5);
    EXPECT_LT(norm(motion.poses(0)[2].position - Vec3{1, 2, 0}), 1e-12);
    EXPECT_LT(norm(motion.poses(1)[2].position - Vec3{9, 20, 32}), 1e-12);
  }
}

TEST_F(Bvh, EveryCutOffFileIsRefusedWithALine) {
  for (std::size_t size = 0; size + 3 < arm.size(); ++size) {
    EXPECT_THAT(error_of([&] { read(arm.substr(0, size)); }),
                testing::ContainsRegex("a.bvh:[0-9]+:[0-9]+: "))
        << size;
  }
}

TEST_F(Bvh, DamageIsNamedByItsLine) {
  for (const auto& [old, fresh, message] :
       {std::array{"Yrotation\n", "Wrotation\n", ":9:16: expected a channel"},
        {"0 0 0 0 0 0", "0 0 0 0 0",
         ":19:9: expected 6 numbers in frame 1 of 2, but its line has 5"},
        {"0 0 0 0 0 0", "0 0 0 0 0 0 0",
         ":19:11: expected 6 numbers in frame 1 of 2, but its line has more"},
        {"30 90", "nan 90", ":20:13: expected 6 numbers in frame 2 of 2, but found 'nan'"},
        {"Frames: 2", "Frames: 999999", "in frame 3 of 999999, but the file is cut off"},
        {"Frames: 2", "Frames: 1000001", ":17:9: expected from 1 to a million frames"},
        {"0 2 0", "0 2e300 0", ":8:14: expected a number of a sensible size"},
        {"30 90", "30 9,000", ":20:16: '9,000' and the earlier '.5' have different decimal marks"},
        {"Frames: 2", "Frames: 1", ":20:1: there are more than 1 frames"},
        {".5", "0", ":18:13: expected a time"}}) {
    EXPECT_THAT(error_of([&] { read(with(old, fresh)); }), testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace wriggle
