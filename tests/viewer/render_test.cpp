#include <gmock/gmock.h>
#include <png.h>

#include "runner/files.h"
#include "tests/viewer/puppet.h"
#include "tests/viewer/support.h"
#include "viewer/playhead.h"
#include "viewer/viewer.h"

namespace wriggle::viewer {
namespace {

using testing::HasSubstr;

constexpr int width = 240;
constexpr int height = 160;

struct Pixel {
  int red;
  int green;
  int blue;
};

bool reddish(Pixel p) { return p.red > p.green + 60 && p.red > p.blue + 60; }
bool bluish(Pixel p) { return p.blue > p.green + 60 && p.blue > p.red + 60; }

/// A rendered PNG, with the camera that took it.
struct Photo {
  Camera camera;
  std::vector<Pixel> pixels;

  [[nodiscard]] Pixel at(const Vec3& point) const {
    const Vec3 seen = camera.project(point, 1.0 * width / height);
    return pixels.at(static_cast<int>((1 - seen.y) / 2 * height) * width +
                     static_cast<int>((1 + seen.x) / 2 * width));
  }
  [[nodiscard]] long count(bool (*kind)(Pixel)) const {
    return std::ranges::count_if(pixels, kind);
  }
};

struct Render : testing::Test {
  Photo photograph(Puppet& subject) {
    const Rendered rendered = render(subject, options);
    Playhead playhead(subject, options.view);
    playhead.advance_to(rendered.time);
    Photo photo{playhead.director().camera(1.0 * width / height), {}};

    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png_image_begin_read_from_file(&png, options.out.c_str());
    png.format = PNG_FORMAT_RGB;
    std::vector<std::uint8_t> bytes(PNG_IMAGE_SIZE(png));
    EXPECT_TRUE(png_image_finish_read(&png, nullptr, bytes.data(), 0, nullptr));
    EXPECT_EQ((std::pair<int, int>(png.width, png.height)), std::pair(width, height));
    for (const std::uint8_t* p = bytes.data(); p != bytes.data() + bytes.size(); p += 3) {
      photo.pixels.push_back({p[0], p[1], p[2]});
    }
    return photo;
  }

  std::string refusal_of(const RenderOptions& wrong) {
    return refusal([&] { render(puppet, wrong); });
  }

  Scratch scratch;
  Environment no_display{"DISPLAY", std::nullopt};
  Puppet puppet;
  RenderOptions options{{width, height}, "out.png"};
};

TEST_F(Render, DrawsEachShapeAtItsSize) {
  using Kind = Shape::Kind;
  const auto pyramid = std::make_shared<Mesh>(
      Mesh{{{0, 0, 1}, {-1, 0, -1}, {1, 0, -1}, {0, -1, -1}}, {{0, 1, 3}, {0, 3, 2}, {0, 2, 9}}});
  const std::vector<std::pair<Shape, double>> silhouettes{
      {{.kind = Kind::box, .size = {2, 0.5, 1}}, 2},
      {{.kind = Kind::sphere, .radius = 1}, pi},
      {{.kind = Kind::cylinder, .radius = 0.5, .length = 2}, 2},
      {{.kind = Kind::capsule, .radius = 0.5, .length = 1}, 1 + pi / 4},
      {{.kind = Kind::mesh, .mesh = pyramid}, 2}};
  options.view = {width, height, -pi / 2, 0, 8};
  for (const auto& [shape, area] : silhouettes) {
    Puppet one;
    one.add("it", {shape, {}, red}, [](double) { return Pose{}; });
    const double pixel = 2 * Camera::half_height * 8 / height;
    EXPECT_NEAR(photograph(one).count(reddish) * pixel * pixel, area, 0.12 * area)
        << "kind " << static_cast<int>(shape.kind);
  }
}

TEST_F(Render, SmoothsTheEdgesOfBodiesNearAndFar) {
  puppet.add_ball("ball", 1, {}, {}, {0, 0, 0});
  for (const double distance : {4.5, 12.0}) {
    options.view = {width, height, 0, -0.5, distance};  // Against the even sky.
    const double outline = pi * height / (Camera::half_height * distance);
    const auto blend = [](Pixel p) { return p.green > 115 && p.green < 215; };
    EXPECT_GT(photograph(puppet).count(blend), outline / 2) << distance;
  }
}

TEST_F(Render, ShowsTheBodyAndItsTrailUpToTheTimeAsked) {
  puppet.add_ball("ball", 0.1, {}, {2, 0, 0}, blue);
  options.view.distance = 5;
  options.time = 0.5;
  const Photo photo = photograph(puppet);
  EXPECT_TRUE(bluish(photo.at({1, 0, 0})));
  const auto warmth = [](Pixel p) { return p.red - p.blue; };
  EXPECT_GT(warmth(photo.at({0.5, 0, 0})), 25);
  EXPECT_LT(warmth(photo.at({1.5, 0, 0})), 5);
  options.view.trails = false;
  EXPECT_LT(warmth(photograph(puppet).at({0.5, 0, 0})), 5);
}

TEST_F(Render, CastsAShadowAwayFromTheSunAtAnyScale) {
  for (const double scale : {0.005, 50.0}) {
    for (const bool plane : {true, false}) {
      Puppet one;
      if (plane) one.add_plane();
      one.add_ball("ball", scale, {0, 0, scale});
      options.view.elevation = pi / 2;
      const Photo photo = photograph(one);
      EXPECT_TRUE(reddish(photo.at({0, 0, scale})));
      const Vec3 sunward{scale, scale, 0};
      EXPECT_LT(photo.at(-sunward).green, 0.85 * photo.at(sunward).green) << scale << " " << plane;
    }
  }
}

TEST_F(Render, SeesThroughWaterThatCastsNoShadow) {
  puppet.add_ball("ball", 1, {});
  const Photo dry = photograph(puppet);
  puppet.drawing.skins = {sheet(100, 1.5, {0.3F, 0.3F, 1, 0.2F})};
  const Photo wet = photograph(puppet);
  EXPECT_GT(wet.at({}).red, wet.at({}).green + 60);
  EXPECT_GT(wet.at({}).blue, dry.at({}).blue + 30);
  EXPECT_GT(wet.at({2, 2, -1}).blue, 0.95 * dry.at({2, 2, -1}).blue);
}

TEST_F(Render, DrawsLinesBallsAndSkinsInTheirColours) {
  Drawing::Skin skin = sheet(1, 0, red);
  skin.colours[1] = skin.colours[2] = blue;
  puppet.drawing = {{}, {{{0, 0, 1}, 0.2, blue}}, {skin}};
  const Photo photo = photograph(puppet);
  EXPECT_TRUE(reddish(photo.at({-0.9, 0, 0})));
  EXPECT_TRUE(bluish(photo.at({0.9, 0, 0})));
  EXPECT_TRUE(bluish(photo.at({0, 0, 1})));

  // This one ends behind the camera.
  puppet.drawing = {{{{0, 0, 0}, {0, -100, 0}, blue}}, {}, {}};
  EXPECT_GT(photograph(puppet).count(bluish), 60);
}

TEST_F(Render, WritesVideosWithAFrameAtEachTickUnderAnyName) {
  puppet.add_ball("ball", 0.1, {}, {1, 0, 0});
  options.view = {.width = 64, .height = 48, .follow = "none"};
  options.fps = 10;
  std::filesystem::create_directory("-a:%d $b");
  for (const std::string format : {"mp4", "gif"}) {
    options.out = "-a:%d $b/-c:d." + format;
    const Rendered rendered = render(puppet, options);
    EXPECT_EQ(rendered.frames, 11);
    EXPECT_DOUBLE_EQ(rendered.time, 1);
    std::filesystem::rename(options.out, "video");
    EXPECT_TRUE(std::filesystem::is_empty(options.out.parent_path()));
    EXPECT_EQ(output_of("ffprobe -v error -count_frames -of csv=p=0 -show_entries "
                        "stream=codec_name,width,height,nb_read_frames video"),
              format == "mp4" ? "h264,64,48,11\n" : "gif,64,48,11\n");
  }
}

TEST_F(Render, EndsAVideoAtACutOff) {
  puppet.cut_off = 0.35;
  EXPECT_EQ(render(puppet, {{32, 32}, "out.mp4", {}, 10}).frames, 4);
  EXPECT_THAT(refusal_of({{32, 32}, "out.png", 0.5}), HasSubstr("from 0 to 0.35 s"));
}

TEST_F(Render, RefusesWhatMakesNoSenseAndLeavesNoFile) {
  puppet.add_ball("ball", 0.1, {});
  EXPECT_THAT(refusal_of({{}, "out.jpg"}), HasSubstr(".png, .mp4 or .gif"));
  EXPECT_THAT(refusal_of({{}, "missing/out.png"}), HasSubstr("missing/out.png: cannot write"));
  for (const double time : {-1.0, 1.1, std::nan("")}) {
    EXPECT_THAT(refusal_of({{}, "out.png", time}), HasSubstr("from 0 to 1 s"));
  }
  EXPECT_THAT(refusal_of({{0, 100}, "out.png"}), HasSubstr("from 16 to 8192"));
  EXPECT_THAT(refusal_of({{100, 100'000}, "out.png"}), HasSubstr("from 16 to 8192"));
  EXPECT_THAT(refusal_of({{101, 100}, "out.mp4"}), HasSubstr("even"));
  EXPECT_THAT(refusal_of({{}, "out.gif", {}, 0}), HasSubstr("frame rate"));
  EXPECT_THAT(refusal_of({{.elevation = 30}, "out.png"}), HasSubstr("rad"));
  EXPECT_THAT(refusal_of({{.distance = -1}, "out.png"}), HasSubstr("distance"));
  EXPECT_THAT(refusal_of({{.follow = "bal"}, "out.png"}), HasSubstr("ball, none"));
  EXPECT_EQ(scratch.files(), 0);
}

TEST_F(Render, KeepsTheOldFileWhenTheMotionDiverges) {
  write_file("out.gif", "old");
  puppet.diverges_at = 0.2;
  EXPECT_THAT(refusal_of({{32, 32}, "out.gif"}), HasSubstr("diverged"));
  EXPECT_EQ(read_file("out.gif", 100), "old");
  EXPECT_EQ(scratch.files(), 1);
}

TEST_F(Render, SaysWhenFfmpegIsMissingOrFails) {
  const Environment path("PATH", scratch.path());
  options.out = "out.mp4";
  EXPECT_THAT(refusal_of(options), HasSubstr("ffmpeg, which is not on PATH"));
  write_file("ffmpeg", "#!/bin/sh\necho no such encoder >&2\nexit 7\n");
  std::filesystem::permissions("ffmpeg", std::filesystem::perms::owner_all);
  EXPECT_EQ(refusal_of(options), "ffmpeg failed with status 7: no such encoder");
  EXPECT_EQ(scratch.files(), 1);
}

}  // namespace
}  // namespace wriggle::viewer
