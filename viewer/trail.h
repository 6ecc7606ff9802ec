// The path that a point has taken.
#pragma once

#include <wriggle/geometry.h>

#include <cstddef>
#include <vector>

namespace wriggle::viewer {

/// Reaches from the first point added to the last. It thins out as it grows, so that its memory
/// and its cost to draw are bounded.
class Trail {
 public:
  static constexpr std::size_t most_points = 2048;

  void add(const Vec3& point) {
    if (added_ > 0 && (added_ - 1) % stride_ != 0) points_.pop_back();  // It was only the tip.
    if (points_.size() == most_points) {
      for (std::size_t i = 0; i < most_points / 2; ++i) points_[i] = points_[2 * i];
      points_.resize(most_points / 2);
      stride_ *= 2;
    }
    points_.push_back(point);
    ++added_;
  }

  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }

 private:
  std::vector<Vec3> points_;
  std::size_t added_ = 0;
  std::size_t stride_ = 1;
};

}  // namespace wriggle::viewer
