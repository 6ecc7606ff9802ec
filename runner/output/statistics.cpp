#include "runner/output/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace wriggle {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
constexpr double normal_975 = 1.959963984540054;

double mean_of(std::span<const double> samples) {
  if (samples.empty()) return undefined;
  return std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
}

}  // namespace

Estimate estimate_mean(std::span<const double> samples) {
  const double mean = mean_of(samples);
  if (samples.size() < 2) return {mean, undefined, undefined};
  const auto n = static_cast<double>(samples.size());
  double squares = 0;
  for (const double sample : samples) squares += (sample - mean) * (sample - mean);
  const double half =
      quantile(boost::math::students_t(n - 1), 0.975) * std::sqrt(squares / (n - 1) / n);
  return {mean, mean - half, mean + half};
}

Estimate estimate_rate(std::span<const double> samples) {
  const double rate = mean_of(samples);
  const double z2n = normal_975 * normal_975 / static_cast<double>(samples.size());
  const double centre = (rate + z2n / 2) / (1 + z2n);
  const double half = std::sqrt(z2n * rate * (1 - rate) + z2n * z2n / 4) / (1 + z2n);
  return {rate, rate == 0 ? 0 : centre - half, rate == 1 ? 1 : centre + half};
}

double median(std::vector<double> samples) {
  if (samples.empty()) return undefined;
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

double signed_rank_test(std::span<const double> a, std::span<const double> b) {
  std::vector<double> differences;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!std::isnan(a[i] - b[i])) differences.push_back(a[i] - b[i]);
  }
  if (differences.empty()) return undefined;
  std::erase(differences, 0.0);
  const auto size_of = [](double difference) { return std::abs(difference); };
  std::ranges::sort(differences, {}, size_of);

  // Ties share the mean of their ranks, which is whole when doubled.
  std::vector<std::size_t> ranks;
  std::size_t positive = 0;
  for (const double difference : differences) {
    const auto tied = std::ranges::equal_range(differences, size_of(difference), {}, size_of);
    ranks.push_back((tied.begin() - differences.begin()) + (tied.end() - differences.begin()) + 1);
    if (difference > 0) positive += ranks.back();
  }
  const std::size_t total = ranks.size() * (ranks.size() + 1);
  const std::size_t smaller = std::min(positive, total - positive);

  if (ranks.size() > 200) {
    double variance = 0;
    for (const std::size_t rank : ranks) variance += static_cast<double>(rank * rank) / 4;
    return std::erfc((static_cast<double>(total) / 2 - static_cast<double>(smaller)) /
                     std::sqrt(2 * variance));
  }
  // The chance of each sum of ranks, if every sign were a coin's toss.
  std::vector<double> chance(smaller + 1);
  chance[0] = 1;
  for (const std::size_t rank : ranks) {
    for (std::size_t sum = smaller + 1; sum-- > 0;)
      chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
  }
  return std::min(1.0, 2 * std::accumulate(chance.begin(), chance.end(), 0.0));
}

std::vector<double> holm_adjusted(std::vector<double> p_values) {
  std::vector<double*> order;
  for (double& p : p_values) {
    if (!std::isnan(p)) order.push_back(&p);
  }
  std::ranges::stable_sort(order, {}, [](const double* p) { return *p; });
  double least = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    least = *order[i] = std::clamp(*order[i] * static_cast<double>(order.size() - i), least, 1.0);
  }
  return p_values;
}

}  // namespace wriggle
