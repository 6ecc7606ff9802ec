#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace wriggle {

ProgressBar::ProgressBar() : terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::update(double fraction_done, std::string_view status) {
  using std::chrono::milliseconds;
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  if (!first_) first_ = {now, fraction_done};
  if (now - shown_ < milliseconds(terminal_                                    ? 100
                                  : now - first_->first < milliseconds(10'000) ? 1000
                                                                               : 5000) &&
      !(drawn_ && fraction_done >= 1))
    return;
  shown_ = now;

  constexpr int width = 24;
  const int filled = std::clamp(static_cast<int>(fraction_done * width), 0, width);
  std::string line =
      fmt::format("[{:#<{}}{:-<{}}] {:3.0f}%", "", filled, "", width - filled, 100 * fraction_done);
  if (const double gained = fraction_done - first_->second; gained > 0 && fraction_done < 1) {
    const double elapsed = std::chrono::duration<double>(now - first_->first).count();
    line += fmt::format("  {} left", duration_text(elapsed * (1 - fraction_done) / gained));
  }
  line += fmt::format("  {}", status);
  if (!terminal_) {
    fmt::print(stderr, "{}\n", line);
    return;
  }
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  fmt::print(stderr, "\r{}\x1b[K", line.substr(0, window.ws_col > 0 ? window.ws_col - 1 : 79));
  drawn_ = true;
}

void ProgressBar::note(std::string_view line) {
  clear();
  fmt::print(stderr, "{}\n", line);
}

void ProgressBar::clear() {
  const std::scoped_lock lock(mutex_);
  if (drawn_) std::fputs("\r\x1b[K", stderr);
  drawn_ = false;
}

std::string duration_text(double seconds) {
  if (seconds < 9.5) return fmt::format("{:.1f} s", seconds);
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace wriggle
