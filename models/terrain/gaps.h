#pragma once

#include <vector>

namespace wriggle::terrain {

/// Replaces each NaN in a grid by a smooth guess from the heights round it. One must be known.
void fill_gaps(std::vector<float>& heights, int columns, int rows);

}  // namespace wriggle::terrain
