#pragma once

#include <wriggle/geometry.h>

#include <cstddef>
#include <vector>

namespace wriggle::viewer {

/// What has been seen of a motion, for trails and plots. It thins out as it grows, so that its
/// memory and its cost to draw are bounded.
class Log {
 public:
  static constexpr std::size_t most_samples = 2048;

  struct Sample {
    double time;
    std::vector<Vec3> centres;
    std::vector<double> readings;
  };

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }

  /// False for a moment that it has already, or one too near its last.
  [[nodiscard]] bool wants(double time) const {
    return samples_.empty() || time > samples_.back().time + spacing_;
  }

  void add(Sample sample) {
    if (samples_.size() == most_samples) {
      for (std::size_t i = 1; i < most_samples / 2; ++i) samples_[i] = std::move(samples_[2 * i]);
      samples_.resize(most_samples / 2);
      spacing_ =
          0.9 * (samples_.back().time - samples_[0].time) / static_cast<double>(samples_.size());
    }
    samples_.push_back(std::move(sample));
  }

  void forget_from(double time) {
    while (!samples_.empty() && samples_.back().time >= time) samples_.pop_back();
  }

 private:
  std::vector<Sample> samples_;
  double spacing_ = 0;
};

}  // namespace wriggle::viewer
