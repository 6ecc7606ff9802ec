// Drives the real window, on a virtual screen of the test's own.
#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "tests/viewer/puppet.h"
#include "tests/viewer/support.h"
#include "viewer/viewer.h"

namespace wriggle {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// An Xvfb on a display number that it finds free.
class Screen {
 public:
  Screen()
      : server_(popen("echo $$; exec Xvfb -displayfd 1 -screen 0 800x480x24 -nolisten tcp -noreset",
                      "r")) {
    int number = 0;
    if (std::fscanf(server_, "%d %d", &process_, &number) != 2) throw Error("cannot start Xvfb");
    display_.emplace("DISPLAY", ":" + std::to_string(number));
  }
  ~Screen() {
    kill(process_, SIGTERM);
    pclose(server_);
  }

 private:
  FILE* server_;
  int process_ = 0;
  std::optional<Variable> display_;
};

/// The patience is for a loaded machine; a passing test never uses it up.
bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 60s;
  while (!condition() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(5ms);
  }
  return condition();
}

struct Window : testing::Test {
  Window() { puppet.add_ball("ball", 0.1, {}, {1, 0, 0}); }

  /// Returns once the window has drawn enough frames to have acted on the input.
  void user(const std::string& input) {
    EXPECT_EQ(output_of("xdotool " + input + " 2>&1"), "");
    const int before = puppet.looks;
    EXPECT_TRUE(eventually([&] { return puppet.looks > before + 2; })) << input;
  }

  void click(int x, int y) {
    user("mousemove " + std::to_string(x) + " " + std::to_string(y));
    user("click 1");
  }

  /// Opens the window, acts out `script` beside it, and quits by the keyboard.
  Viewed session(const std::function<void()>& script) {
    puppet.seconds = 1000;
    const std::jthread hands([&] {
      if (!eventually([&] { return puppet.steps > 0; })) return;
      user("mousemove 200 200");
      script();
      output_of("xdotool key q");
    });
    return view(puppet, options, false);
  }

  Scratch scratch;
  Screen screen;
  Puppet puppet;
  ViewOptions options{800, 480};
};

TEST_F(Window, PausesStepsResetsAndQuitsByTheKeyboard) {
  const Viewed viewed = session([&] {
    user("key space");
    const int paused_at = puppet.steps;
    user("mousedown 1");
    user("mousemove 260 220 mouseup 1 click 4 key t key f key c");
    EXPECT_EQ(puppet.steps, paused_at);
    user("key period");
    EXPECT_EQ(puppet.steps, paused_at + 1);
    user("key r key period key period");
    EXPECT_EQ(puppet.resets, 1);
  });
  EXPECT_DOUBLE_EQ(viewed.time, 0.02);
  EXPECT_EQ(viewed.state_hash, "after-2");
  EXPECT_EQ(scratch.files(), 0);
}

TEST_F(Window, TurnsKnobsByTheMouse) {
  session([&] {
    click(600, 178);  // Opens the group.
    click(770, 236);
    EXPECT_GT(puppet.mood, 0.8);
    EXPECT_EQ(puppet.resets, 0);

    user("mousemove 700 206");
    user("mousedown 1");
    user("mousemove 799 206");
    EXPECT_EQ(puppet.balls, 0);
    user("mouseup 1");
    EXPECT_EQ(puppet.balls, 9);
    EXPECT_EQ(puppet.resets, 1);
  });
}

TEST_F(Window, StaysOpenAfterAnError) {
  puppet.diverges_at = 0.05;
  const Viewed viewed = session([&] {
    EXPECT_TRUE(eventually([&] { return puppet.steps == 5; }));
    user("mousemove 210 210");
    user("key r");
  });
  EXPECT_EQ(viewed.state_hash, "after-0");
}

TEST_F(Window, QuitsAtTheEndOrWithTheError) {
  puppet.seconds = 0.3;
  EXPECT_EQ(view(puppet, options, true).state_hash, "after-30");
  puppet.diverges_at = 0.1;
  EXPECT_THAT(refusal([&] { view(puppet, options, true); }), HasSubstr("diverged"));
}

TEST(NoDisplay, ViewPointsToRender) {
  const Variable x11("DISPLAY", std::nullopt);
  const Variable wayland("WAYLAND_DISPLAY", std::nullopt);
  Puppet puppet;
  EXPECT_THAT(refusal([&] { view(puppet, {}, true); }),
              testing::AllOf(HasSubstr("no display"), HasSubstr("wriggle render")));
}

}  // namespace
}  // namespace wriggle
