#include "figure/walk.h"

#include <algorithm>
#include <numeric>

#include "figure/control_layer.h"

namespace wriggle::figure {
namespace {

/// Time is counted in steps. Step k swings the right foot if k is even, from k + `lift_off` to k
/// + 1.
class Gait {
 public:
  Gait(const Figure& figure, double distance, double step_length)
      : figure_(figure),
        steps_(1 + static_cast<int>(std::ceil(distance / step_length))),
        length_(distance / (steps_ - 1)) {}

  [[nodiscard]] int steps() const { return steps_; }
  [[nodiscard]] double length() const { return length_; }

  /// How far a foot has come.
  [[nodiscard]] double travel(Side side, double time) const {
    const int step = step_of(side, time);
    return std::lerp(landing(step - 2), landing(step),
                     smooth((time - step - lift_off) / (1 - lift_off)));
  }

  /// In the frame of where that foot began.
  [[nodiscard]] Pose ankle(Side side, double time) const {
    const int step = step_of(side, time);
    const double stride = (landing(step) - landing(step - 2)) / (1.1 * figure_.scale);
    const double since = time - step;
    const double swing = std::clamp((since - lift_off) / (1 - lift_off), 0.0, 1.0);
    const double toe_off = 0.7 * stride * smooth((since - lift_off + 0.45) / 0.6);
    const double heel_strike = 0.25 * stride * (1 - smooth((since - 1) / 0.25));
    const double pitch = std::lerp(toe_off, -heel_strike, smooth(swing));
    const Vec3 pivot{pitch > 0 ? figure_.sole.max : figure_.sole.min, 0, 0};
    const double lift =
        0.03 * figure_.scale * std::min(1.0, 4 * stride) * std::pow(std::sin(pi * swing), 2);
    return Pose{pivot + Vec3{travel(side, time), 0, lift}, rotation({0, 1, 0}, pitch)} *
           Pose{Vec3{0, 0, figure_.ankle_height} - pivot};
  }

 private:
  static constexpr double lift_off = 0.2;

  static double smooth(double t) { return (1 - std::cos(pi * std::clamp(t, 0.0, 1.0))) / 2; }
  [[nodiscard]] double landing(int step) const {
    return length_ * std::clamp(step + 1, 0, steps_ - 1);
  }
  static int step_of(Side side, double time) {
    const int first = side == right ? 0 : 1;
    return first + 2 * static_cast<int>(std::floor((time - first + 0.5) / 2));
  }

  const Figure& figure_;
  int steps_;
  double length_;
};

template <class Value>
double mean_around(double time, double width, const Value& value) {
  constexpr int samples = 16;
  double sum = 0;
  for (int i = 0; i < samples; ++i) sum += value(time + width * ((i + 0.5) / samples - 0.5));
  return sum / samples;
}

}  // namespace

Clip generated_walk(const Figure& figure, const Foot& start, double distance, double speed) {
  const Gait gait(figure, distance,
                  0.56 * figure.scale * std::min(1.25, std::sqrt(speed / figure.scale)));
  const double step_time = gait.length() / speed;
  const Feet feet = feet_at(figure, start);
  const Posture still = standing(figure, feet);
  const auto ankles_at = [&](double time) {
    return Ankles{feet[left].pose() * gait.ankle(left, time),
                  feet[right].pose() * gait.ankle(right, time)};
  };

  // The hips keep between the feet and sway over the one that bears. The arms swing against the
  // legs.
  const auto trunk_at = [&](double time) {
    const auto mean = [&](Side side, double width) {
      return mean_around(time, width, [&](double then) { return gait.travel(side, then); });
    };
    const double under_way = eased(time + 0.5) * eased(gait.steps() + 0.5 - time);
    const double split = (mean(left, 0.5) - mean(right, 0.5)) / figure.scale;
    const Vec3 shift{(mean(left, 1) + mean(right, 1)) / 2 + 0.02 * figure.scale * under_way,
                     0.02 * figure.scale * under_way * std::sin(pi * (time - 0.1)), 0};
    Posture posture = still;
    put(posture, at::root, three(still, at::root) + about_z(start.heading) * shift);
    put(posture, at::pelvis, {0, 0.04 * under_way, -0.16 * split});
    for (int i = 0; i < 3; ++i) posture[at::spine + 3 * i + 2] = 0.08 * split;
    posture[at::neck + 2] = -0.08 * split;
    for (const Side side : sides) {
      const double forward = -outward(side) * split;
      posture[at::shoulder(side)] += 0.04 * outward(side) * under_way;
      posture[at::shoulder(side) + 1] -= 0.55 * forward - 0.05 * under_way;
      posture[at::elbow(side)] += 0.15 * under_way + 0.25 * forward;
    }
    return posture;
  };
  const auto height_at = [&](double time) {
    return standing_height(figure, trunk_at(time), ankles_at(time));
  };

  Clip clip;
  std::vector<double> highest;
  const auto time_of = [&](std::size_t frame) {
    return static_cast<double>(frame) * clip.period / step_time - 0.7;
  };
  while (time_of(highest.size()) < gait.steps() + 0.8)
    highest.push_back(height_at(time_of(highest.size())));

  // The least height nearby, averaged as widely, is smooth and never too high.
  const auto reach = static_cast<std::size_t>(0.15 * step_time / clip.period);
  const auto nearby = [&](const std::vector<double>& values, std::size_t i) {
    const std::size_t first = i - std::min(i, reach);
    return std::span(values).subspan(first, std::min(i + reach + 1, values.size()) - first);
  };
  std::vector<double> lowest(highest.size());
  for (std::size_t i = 0; i < lowest.size(); ++i) lowest[i] = std::ranges::min(nearby(highest, i));
  for (std::size_t i = 0; i < lowest.size(); ++i) {
    Posture& posture = clip.frames.emplace_back(trunk_at(time_of(i)));
    const std::span around = nearby(lowest, i);
    posture[at::root + 2] =
        std::reduce(around.begin(), around.end()) / static_cast<double>(around.size());
    plant(figure, ankles_at(time_of(i)), posture);
  }
  return clip;
}

}  // namespace wriggle::figure
