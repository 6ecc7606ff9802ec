#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "runner/host.h"

namespace wriggle {

/// Progress on standard error: a bar on a terminal, and a line now and then in a log.
class ProgressBar final : public Progress {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() override { clear(); }

  void update(double fraction_done, std::string_view status) override;
  void note(std::string_view line) override;
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  std::mutex mutex_;
  bool terminal_;
  bool drawn_ = false;
  Clock::time_point shown_ = Clock::now();
  /// When the first update came and what it said. A resumed job does not start from nothing.
  std::optional<std::pair<Clock::time_point, double>> first_;
};

/// "8 s", "3 min 20 s" or "2 h 5 min".
std::string duration_text(double seconds);

}  // namespace wriggle
