#include "formats/csv.h"

#include "formats/plain_text.h"
#include "tests/scenes.h"

namespace wriggle {
namespace {

using testing::ElementsAre;

TEST(Csv, ReadsTheSameHoweverItWasSaved) {
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("time\tknee\r\n0\t1.5\r\n0.5\t-2\r\n"))
    utf16 += {letter, '\0'};
  for (const std::string& text : std::vector<std::string>{
           "time,knee\n0,1.5\n0.5,-2\n", "time;knee\r\n0;1,5\r\n0,5;-2",
           "time\tknee\r0\t1.5\r0.5\t-2\r", utf16,
           "\xEF\xBB\xBF\"time\",\"knee\"\n\"0\",\"1,5\"\n\"0,5\",\"-2\"\n",
           "Trial 3, left leg\n\ntime;knee\n0;1,5\n0,5;-2\n",
           "Trial 3;;\n;;\ntime;knee;\n0;1.5;\n;;\n.5;\u22122;\n",
           "sep=;\nTime [s];Knee (rad)\n0;+1.5\n5e-1;-2\n",
           "# logged at 2 Hz\nknee, note, t\n1.5, \"a, b\", 0\n-2, , 0.5\n",
           "time,knee\ns,rad\n0,1.5\n0.25,\n0.5,-2\n", "Pr\374fung\ntime,knee\n0,1.5\n0.5,-2\n",
           "time,knee\n-,-\n0,1.5\n0.5,-2\n", "rate,2\ntime,knee\n0,1.5\n0.5,-2\n"}) {
    const Table table("log.csv", text);
    EXPECT_THAT(table.series("knee").times, ElementsAre(0, 0.5)) << text;
    EXPECT_THAT(table.series("knee").values, ElementsAre(1.5, -2)) << text;
  }
}

TEST(Csv, SaysWhyItCannotBeRead) {
  const auto fault = [](const std::string& text) {
    return error_of([&] { static_cast<void>(Table("log.csv", text).series("knee")); });
  };
  EXPECT_THAT(fault("time,knee\n0,1,5\n"), Says("log.csv:2:5:", "decimal commas"));
  EXPECT_THAT(fault("time,knee\n0,1\n1,oops\n"), Says("log.csv:3:3:", "'oops' is not a number"));
  EXPECT_THAT(fault("time,knee\n0,oops\n1,1\n"), Says("log.csv:2:3:", "'oops' is not a number"));
  for (const std::string error : {"#DIV/0!", "#N/A", "#REF!", "#VALUE!"}) {
    EXPECT_THAT(fault("time,knee\n" + error + ",1\n1,1\n"), Says("log.csv:2:1:", error));
  }
  EXPECT_THAT(fault("time;knee\n0.5;1,234\n"), Says("log.csv:2:5:", "thousands"));
  EXPECT_THAT(fault("time,knee\n0,\"1,200\"\n1,900\n"), Says("log.csv:2:3:", "thousands"));
  EXPECT_THAT(fault("time,knee\n0,1\n1,\"1,200.5\"\n"), Says("log.csv:3:3:", "thousands"));
  EXPECT_THAT(fault("time,knee,note\n0,1,a\n1,2,\"b\n2,3,c\n"),
              Says("log.csv:3:5:", "never closed"));
  EXPECT_THAT(fault("time,knee\n1,1\n1,2\n"), Says("log.csv:3:1:", "time must increase"));
  EXPECT_THAT(fault("time (ms),knee\n1,1\n"), Says("log.csv:1:1:", "seconds"));
  EXPECT_THAT(fault("time,knee\nms,rad\n1,1\n"), Says("log.csv:1:1:", "seconds"));
  EXPECT_THAT(fault("time,knee (deg)\n1,1\n"), Says("log.csv:1:6:", "radians"));
  EXPECT_THAT(fault("time,knee\ns,deg\n1,1\n"), Says("log.csv:1:6:", "radians"));
  EXPECT_THAT(fault("time,knee,knee\n1,1,2\n"), Says("log.csv:1:6:", "two columns"));
  EXPECT_THAT(fault("time,kne\n1,1\n"), Says("log.csv:1:1:", "Did you mean 'kne'?"));
  EXPECT_THAT(fault("0,1\n1,2\n"), Says("log.csv:1:1:", "column names"));
  EXPECT_THAT(fault(""), Says("log.csv:1:1:", "column names"));
}

TEST(Csv, WritesTextSoThatItStaysText) {
  EXPECT_EQ(csv_field("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_field("=cmd()"), "'=cmd()");
  EXPECT_EQ(csv_field("-1.5"), "-1.5");
}

TEST(PlainText, NumbersSurviveBeingWrittenAndRead) {
  Random random;
  for (int i = 0; i < 2000; ++i) {
    const double number = random.normal() * std::pow(10, random.uniform(-30, 30));
    EXPECT_EQ(parse_number(exact_text(number)), number);
  }
  for (const char* text : {"", "1,5", "1.5x", "nan", "inf", "+-1", "0x10", "1e999"})
    EXPECT_FALSE(parse_number(text)) << text;
}

TEST(PlainText, StarsStandForAnyText) {
  for (const char* pattern : {"*", "angle.*", "*_left", "a*.h*p_*t", "angle.hip_left*"})
    EXPECT_TRUE(matches(pattern, "angle.hip_left"));
  for (const char* pattern : {"", "angle", "*_right", "angle.hip_left*t", "*p*p*"})
    EXPECT_FALSE(matches(pattern, "angle.hip_left"));
}

}  // namespace
}  // namespace wriggle
