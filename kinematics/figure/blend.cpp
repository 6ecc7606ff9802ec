#include "kinematics/figure/blend.h"

#include <Eigen/QR>
#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "kinematics/figure/walk.h"

namespace wriggle::figure {

ReachBlender::ReachBlender(const Figure& figure, Posture start, Side hand,
                           std::vector<Clip> examples)
    : figure_(&figure),
      start_(std::move(start)),
      ankles_(ankles_of(figure, feet_of(figure, start_))),
      tool_(figure.arms[hand].tool),
      examples_(std::move(examples)) {
  const auto count = std::ssize(examples_);
  if (count < 2) throw std::invalid_argument("a blend needs two examples or more");
  for (std::size_t i = 0; i < examples_.size(); ++i) {
    std::vector<double> alone(examples_.size());
    alone[i] = 1;
    const Vec3 target = figure.pose_of(blend(alone, 1), tool_).position;
    for (const Vec3& earlier : targets_) {
      if (norm(target - earlier) < 1e-3)
        throw std::invalid_argument("two examples end in the same place");
    }
    targets_.push_back(target);
  }

  // The cubic polyharmonic spline, which has no width to tune, over a linear trend.
  Eigen::MatrixXd system = Eigen::MatrixXd::Zero(count + 4, count + 4);
  for (Eigen::Index i = 0; i < count; ++i) {
    const std::vector<double> row = basis(targets_[i]);
    for (Eigen::Index j = 0; j < count + 4; ++j) system(i, j) = system(j, i) = row[j];
  }
  const Eigen::MatrixXd inverse = system.completeOrthogonalDecomposition().pseudoInverse();
  for (Eigen::Index i = 0; i < count; ++i) {
    coefficients_.emplace_back(inverse.col(i).begin(), inverse.col(i).end());
  }
}

std::vector<double> ReachBlender::basis(const Vec3& place) const {
  std::vector<double> values;
  values.reserve(targets_.size() + 4);
  for (const Vec3& target : targets_) values.push_back(std::pow(norm(place - target), 3));
  const Vec3 offset = place - targets_[0];
  values.insert(values.end(), {1, offset.x, offset.y, offset.z});
  return values;
}

std::vector<double> ReachBlender::weights(const Vec3& target) const {
  const std::vector<double> values = basis(target);
  std::vector<double> result;
  result.reserve(coefficients_.size());
  for (const std::vector<double>& own : coefficients_) {
    result.push_back(std::inner_product(own.begin(), own.end(), values.begin(), 0.0));
  }
  return result;
}

// It sets out from the figure's own posture, and has gone over to the examples' by halfway.
Posture ReachBlender::blend(std::span<const double> weights, double phase) const {
  const double own = 1 - eased(2 * phase);
  Posture mixed(at::count);
  Posture now;
  for (std::size_t i = 0; const Clip& example : examples_) {
    example.sample(phase * example.duration(), now);
    for (int k = 0; k < at::count; ++k) {
      mixed[k] += weights[i] * (now[k] + own * (start_[k] - example.frames[0][k]));
    }
    ++i;
  }
  mixed[at::root + 2] = std::fmin(mixed[at::root + 2], standing_height(*figure_, mixed, ankles_));
  plant(*figure_, ankles_, mixed);
  return mixed;
}

Clip ReachBlender::reach(const Vec3& target) const {
  Vec3 asked = target;
  const auto miss = [&](const Vec3& at) {
    return target - figure_->pose_of(blend(weights(at), 1), tool_).position;
  };
  for (int i = 0; i < 30 && norm(miss(asked + 0.8 * miss(asked))) < norm(miss(asked)); ++i) {
    asked += 0.8 * miss(asked);
  }
  const std::vector<double> shares = weights(asked);
  double duration = 0;
  for (std::size_t i = 0; const Clip& example : examples_)
    duration += shares[i++] * example.duration();

  Clip clip;
  const double frames = std::ceil(std::clamp(duration, 0.3, 600.0) / clip.period);
  for (int frame = 0; frame <= frames; ++frame)
    clip.frames.push_back(blend(shares, frame / frames));
  return clip;
}

}  // namespace wriggle::figure
