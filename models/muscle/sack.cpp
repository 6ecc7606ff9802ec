#include "models/muscle/sack.h"

#include <algorithm>

namespace wriggle::muscle {

std::vector<Vec3> spindle(const Vec3& from, const Vec3& to, double radius, int rings, int around) {
  const Vec3 axis = normalized(to - from);
  const Vec3 first =
      normalized(cross(axis, std::abs(axis.y) < 0.7 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
  const Vec3 second = cross(axis, first);
  std::vector<Vec3> nodes{from};
  for (int ring = 1; ring + 1 < rings; ++ring) {
    const double share = ring / (rings - 1.0);
    for (int k = 0; k < around; ++k) {
      const double angle = 2 * pi * k / around;
      nodes.push_back(from + share * (to - from) +
                      radius * std::sin(pi * share) *
                          (std::cos(angle) * first + std::sin(angle) * second));
    }
  }
  nodes.push_back(to);
  return nodes;
}

std::vector<std::pair<int, int>> fibres(int rings, int around) {
  const int last = (rings - 2) * around + 1;
  std::vector<std::pair<int, int>> pairs;
  for (int i = 1; i < last + around; ++i)
    pairs.emplace_back(std::max(i - around, 0), std::min(i, last));
  for (int i = 1; i < last; ++i) pairs.emplace_back(i, i - (i - 1) % around + i % around);
  return pairs;
}

}  // namespace wriggle::muscle
