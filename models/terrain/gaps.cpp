#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "models/terrain/landscape.h"

namespace wriggle::terrain {

// Laplace's equation by one pass of multigrid: start from a filled grid of half the size, and
// relax.
void fill_gaps(std::vector<float>& heights, int columns, int rows) {
  constexpr int sweeps = 12;
  std::vector<std::uint32_t> gaps;
  for (std::uint32_t i = 0; i < heights.size(); ++i) {
    if (std::isnan(heights[i])) gaps.push_back(i);
  }
  if (gaps.empty()) return;

  const auto width = static_cast<std::size_t>(columns);
  const std::size_t coarse_width = (width + 1) / 2;
  const auto coarse_index = [&](std::size_t i) {
    return i / width / 2 * coarse_width + i % width / 2;
  };
  std::vector<float> coarse(coarse_width * ((rows + 1) / 2));
  std::vector<std::uint8_t> counts(coarse.size());
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (std::isnan(heights[i])) continue;
    coarse[coarse_index(i)] += heights[i];
    ++counts[coarse_index(i)];
  }
  for (std::size_t i = 0; i < coarse.size(); ++i) {
    coarse[i] = counts[i] > 0 ? coarse[i] / counts[i] : NAN;
  }
  fill_gaps(coarse, (columns + 1) / 2, (rows + 1) / 2);
  for (const std::size_t i : gaps) heights[i] = coarse[coarse_index(i)];

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (const std::size_t i : gaps) {
      heights[i] = (heights[i % width > 0 ? i - 1 : i] + heights[(i + 1) % width > 0 ? i + 1 : i] +
                    heights[i >= width ? i - width : i] +
                    heights[i + width < heights.size() ? i + width : i]) /
                   4;
    }
  }
}

}  // namespace wriggle::terrain
