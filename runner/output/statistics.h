// What a comparison over seeds needs. A result that too few samples leave undefined is NaN.
#pragma once

#include <span>
#include <vector>

namespace wriggle {

/// With its 95% confidence interval.
struct Estimate {
  double mean;
  double low;
  double high;
};

/// Student's interval.
Estimate estimate_mean(std::span<const double> samples);

/// Wilson's interval, for samples that are 0 or 1.
Estimate estimate_rate(std::span<const double> samples);

double median(std::vector<double> samples);

/// The two-sided p of Wilcoxon's signed-rank test on pairs, leaving out those with a NaN or no
/// difference. Exact, ties included, for up to 200 pairs; normal beyond. On successes and failures
/// it is McNemar's exact test.
double signed_rank_test(std::span<const double> a, std::span<const double> b);

/// Holm's correction for making several comparisons.
std::vector<double> holm_adjusted(std::vector<double> p_values);

}  // namespace wriggle
