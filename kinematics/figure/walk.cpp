#include "kinematics/figure/walk.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "kinematics/figure/control_layer.h"

namespace wriggle::figure {
namespace {

/// Time is counted in steps. Step k swings its foot from k + `lift_off` to k + 1.
class Gait {
 public:
  Gait(const Figure& figure, const Feet& start, std::span<const Footfall> footfalls)
      : figure_(figure), start_(start), footfalls_(footfalls) {}

  [[nodiscard]] int steps() const { return static_cast<int>(footfalls_.size()); }

  /// Where a foot is, seen from above.
  [[nodiscard]] Foot travel(Side side, double time) const {
    const int step = step_of(side, time);
    const Foot from = landing(side, step - 2);
    const Foot to = landing(side, step);
    const double share = smooth((time - step - lift_off) / (1 - lift_off));
    return {from.place + share * (to.place - from.place),
            std::lerp(from.heading, to.heading, share)};
  }

  /// The mean of that over a span of time.
  [[nodiscard]] Foot mean(Side side, double time, double width) const {
    constexpr int samples = 16;
    Foot sum;
    for (int i = 0; i < samples; ++i) {
      const Foot then = travel(side, time + width * ((i + 0.5) / samples - 0.5));
      sum = {sum.place + then.place / samples, sum.heading + then.heading / samples};
    }
    return sum;
  }

  [[nodiscard]] Pose ankle(Side side, double time) const {
    const int step = step_of(side, time);
    const Foot from = landing(side, step - 2);
    const Foot to = landing(side, step);
    const Vec3 way =
        about_z(-(from.heading + to.heading) / 2) * (to.place - from.place) / (1.1 * figure_.scale);
    const double stride = std::max(0.0, way.x);
    const double since = time - step;
    const double swing = std::clamp((since - lift_off) / (1 - lift_off), 0.0, 1.0);
    const double toe_off = 0.85 * stride * smooth((since - lift_off + 0.45) / 0.6);
    const double heel_strike = 0.25 * stride * (1 - smooth((since - 1) / 0.25));
    const double pitch = std::lerp(toe_off, -heel_strike, smooth(swing));
    const Vec3 pivot{pitch > 0 ? figure_.sole.max : figure_.sole.min, 0, 0};
    const double lift = 0.055 * figure_.scale *
                        std::min(1.0, 4 * norm(way) + std::abs(to.heading - from.heading)) *
                        std::pow(std::sin(pi * swing), 2);
    return travel(side, time).pose() * Pose{pivot + Vec3{0, 0, lift}, rotation({0, 1, 0}, pitch)} *
           Pose{Vec3{0, 0, figure_.ankle_height} - pivot};
  }

  /// In strides since a heel strike of the right foot.
  [[nodiscard]] double phase(double time) const {
    return (time + (footfalls_[0].side == right ? 1 : 2)) / 2;
  }

 private:
  static constexpr double lift_off = 0.2;

  static double smooth(double t) { return (1 - std::cos(pi * std::clamp(t, 0.0, 1.0))) / 2; }
  [[nodiscard]] Foot landing(Side side, int step) const {
    while (step >= steps()) step -= 2;
    return step < 0 ? start_[side] : footfalls_[step].foot;
  }
  [[nodiscard]] int step_of(Side side, double time) const {
    const int first = side == footfalls_[0].side ? 0 : 1;
    return first + 2 * static_cast<int>(std::floor((time - first + 0.5) / 2));
  }

  const Figure& figure_;
  Feet start_;
  std::span<const Footfall> footfalls_;
};

/// The hips and the arms swing against the legs. `split` is how far the left foot is ahead.
void swing_by_formulas(double split, double under_way, Posture& posture) {
  put(posture, at::pelvis, {0, 0.04 * under_way, -0.16 * split});
  for (int i = 0; i < 3; ++i) posture[at::spine + 3 * i + 2] = 0.08 * split;
  posture[at::neck + 2] = -0.08 * split;
  for (const Side side : sides) {
    const double forward = -outward(side) * split;
    posture[at::shoulder(side)] += 0.04 * outward(side) * under_way;
    posture[at::shoulder(side) + 1] -= 0.55 * forward - 0.05 * under_way;
    posture[at::elbow(side)] += 0.15 * under_way + 0.25 * forward;
  }
}

void swing_as_recorded(const Clip& stride, double phase, double weight, Posture& posture) {
  Posture recorded;
  stride.sample((phase - std::floor(phase)) * stride.duration(), recorded);
  for (int i = at::pelvis; i < at::hip(left); ++i) {
    if (i != at::grip(left) && i != at::grip(right))
      posture[i] = std::lerp(posture[i], recorded[i], weight);
  }
}

}  // namespace

WalkStyle generated_style(const Figure& figure, double speed) {
  const double length = 0.56 * figure.scale * std::min(1.25, std::sqrt(speed / figure.scale));
  return {length, length / speed};
}

WalkStyle recorded_style(const Figure& figure, const Clip& walk) {
  // A heel strikes about when its foot is furthest ahead of the other.
  std::vector<std::size_t> strikes;
  double best = 0;
  for (std::size_t i = 0; i < walk.frames.size(); ++i) {
    const Feet feet = feet_of(figure, walk.frames[i]);
    const double lead =
        (about_z(-walk.frames[i][at::heading]) * (feet[right].place - feet[left].place)).x;
    if (lead < 0) best = 0;
    if (lead <= std::max(best, 0.2 * figure.scale)) continue;
    if (best == 0) strikes.emplace_back();
    strikes.back() = i;
    best = lead;
  }
  std::erase_if(strikes, [&](std::size_t i) { return i == 0 || i + 1 == walk.frames.size(); });
  if (strikes.size() < 2) throw std::invalid_argument("it holds no whole stride of a walk");
  const auto first =
      walk.frames.begin() + static_cast<std::ptrdiff_t>(strikes[strikes.size() / 2 - 1]);
  const auto last = walk.frames.begin() + static_cast<std::ptrdiff_t>(strikes[strikes.size() / 2]);
  Clip stride{walk.period, {first, last + 1}};
  // What its two ends differ by is spread over it, so that it loops.
  for (std::size_t k = 0; k < stride.frames.size(); ++k) {
    for (int i = at::pelvis; i < at::count; ++i)
      stride.frames[k][i] -=
          ((*last)[i] - (*first)[i]) * static_cast<double>(k) / static_cast<double>(last - first);
  }
  return {norm(three(*last, at::root) - three(*first, at::root)) / 2, stride.duration() / 2,
          stride};
}

Clip generated_walk(const Figure& figure, const Foot& start, double distance, double speed) {
  const double count = std::ceil(distance / generated_style(figure, speed).step_length);
  std::vector<Footfall> footfalls;
  for (int step = 0; step <= count; ++step) {
    const Side side = step % 2 == 0 ? right : left;
    const Vec3 ahead{distance / count * std::min(step + 1.0, count), 0, 0};
    footfalls.push_back({side, feet_at(figure, {start.pose() * ahead, start.heading})[side]});
  }
  return walk_over(figure, standing(figure, feet_at(figure, start)), footfalls,
                   {distance / count, distance / count / speed});
}

Clip walk_over(const Figure& figure, const Posture& still, std::span<const Footfall> footfalls,
               const WalkStyle& style, const std::array<bool, 2>& carries) {
  const Feet start = feet_of(figure, still);
  const Gait gait(figure, start, footfalls);
  const double step_time = style.step_time;
  const Vec3 root = inverse(middle_of(start).pose()) * three(still, at::root);
  const auto ankles_at = [&](double time) {
    return Ankles{gait.ankle(left, time), gait.ankle(right, time)};
  };
  const auto middle_at = [&](double time) {
    return middle_of({gait.mean(left, time, 1), gait.mean(right, time, 1)});
  };

  // The hips keep between the feet and sway over the one that bears.
  const auto trunk_at = [&](double time) {
    const double under_way = eased(time + 0.5) * eased(gait.steps() + 0.5 - time);
    const Foot middle = middle_at(time);
    const Vec3 sway{1, -std::sin(2 * pi * (gait.phase(time) - 0.05)), 0};
    Posture posture = still;
    put(posture, at::root, middle.pose() * (root + 0.02 * figure.scale * under_way * sway));
    posture[at::heading] = middle.heading;
    if (style.stride.frames.empty()) {
      const Vec3 apart = gait.mean(left, time, 0.5).place - gait.mean(right, time, 0.5).place;
      swing_by_formulas((about_z(-middle.heading) * apart).x / figure.scale, under_way, posture);
    } else {
      const double pace =
          norm(middle_at(time + 0.5).place - middle_at(time - 0.5).place) / style.step_length;
      swing_as_recorded(style.stride, gait.phase(time), under_way * eased(1.2 * pace), posture);
    }
    for (const Side side : sides) {
      posture[at::shoulder(side)] += style.spread * outward(side) * eased(2 * under_way);
      if (carries[side]) std::copy_n(&still[at::clavicle(side)], 9, &posture[at::clavicle(side)]);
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
