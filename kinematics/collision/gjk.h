// The distance between two convex sets (Gilbert, Johnson and Keerthi, 1988), with the early exits
// and the separating axis of van den Bergen (1999). It is inline so that each instruction set's
// support function is compiled into it.
#pragma once

#include <wriggle/geometry.h>

#include <algorithm>
#include <array>

namespace wriggle::collision {

/// A point of the difference A − B, with the point of A that it came from.
struct Corner {
  Vec3 difference;
  Vec3 on_a;
};

/// Up to four corners, and the point between them that is nearest to the origin.
class Simplex {
 public:
  /// Adds a corner, then drops those that the nearest point does not need. Returns false if the
  /// corners enclose the origin.
  bool add(const Corner& corner) {
    corners_[size_++] = corner;
    // The new corner is a step toward the origin, so it is among those kept.
    const int last = size_ - 1;
    Blend best{.count = 1, .corners = {last}, .weights = {1}, .point = corner.difference};
    if (size_ == 2) best = on_edge(1, 0);
    if (size_ == 3) best = on_face(2, 1, 0);
    if (size_ == 4 && !on_tetrahedron(best)) return false;

    const std::array<Corner, 4> old = corners_;
    for (int i = 0; i < best.count; ++i) corners_[i] = old[best.corners[i]];
    size_ = best.count;
    nearest_ = best.point;
    weights_ = best.weights;
    return true;
  }

  [[nodiscard]] const Vec3& nearest() const { return nearest_; }

  [[nodiscard]] Vec3 nearest_on_a() const {
    Vec3 point;
    for (int i = 0; i < std::min(size_, 3); ++i) point += weights_[i] * corners_[i].on_a;
    return point;
  }

 private:
  struct Blend {
    int count;
    std::array<int, 3> corners;
    std::array<double, 3> weights;
    Vec3 point;
  };

  static const Blend& nearer(const Blend& a, const Blend& b) {
    return dot(a.point, a.point) <= dot(b.point, b.point) ? a : b;
  }

  [[nodiscard]] const Vec3& at(int i) const { return corners_[i].difference; }

  [[nodiscard]] Blend on_edge(int a, int b) const {
    const Vec3 edge = at(b) - at(a);
    const double along = -dot(at(a), edge);
    const double length = dot(edge, edge);
    if (along <= 0) return {1, {a}, {1}, at(a)};
    if (along >= length) return {1, {b}, {1}, at(b)};
    const double t = along / length;
    return {2, {a, b}, {1 - t, t}, at(a) + t * edge};
  }

  [[nodiscard]] Blend on_face(int a, int b, int c) const {
    const Vec3 ab = at(b) - at(a);
    const Vec3 ac = at(c) - at(a);
    const Vec3 normal = cross(ab, ac);
    const double whole = dot(normal, normal);
    const double toward_b = dot(normal, cross(ac, at(a)));
    const double toward_c = dot(normal, cross(at(a), ab));
    if (toward_b <= 0 || toward_c <= 0 || toward_b + toward_c >= whole) {
      return nearer(on_edge(a, b), on_edge(a, c));
    }
    const double u = toward_b / whole;
    const double v = toward_c / whole;
    return {3, {a, b, c}, {1 - u - v, u, v}, dot(normal, at(a)) / whole * normal};
  }

  bool on_tetrahedron(Blend& best) const {
    bool outside = false;
    for (int opposite = 0; opposite < 3; ++opposite) {
      const int b = (opposite + 1) % 3;
      const int c = (opposite + 2) % 3;
      const Vec3 normal = cross(at(b) - at(3), at(c) - at(3));
      if (dot(normal, at(3)) * dot(normal, at(opposite) - at(3)) < 0) continue;
      best = nearer(on_face(3, b, c), best);
      outside = true;
    }
    return outside;
  }

  std::array<Corner, 4> corners_{};
  std::array<double, 3> weights_{};
  Vec3 nearest_{};
  int size_ = 0;
};

/// How much of the distance a caller needs to know.
struct Question {
  double touching = 0;  ///< Nothing more is asked once the distance is known to be at most this,
  double enough = 0;    ///< or to exceed this,
  double share = 1;     ///< or once this share of what lies beyond `touching` is proven.
};

/// Returns a lower bound on the distance, which is at most `touching` unless an axis proves more.
/// `support(d)` gives the corner that lies farthest along −d. The unit vector `axis`, from B toward
/// A, holds the first guess and receives the best one found.
template <class Support>
double separation(const Support& support, const Question& question, Vec3& axis, Simplex& simplex) {
  constexpr double precision = 1e-6;  // m; about that of the single-precision vertices
  constexpr int most_iterations = 48;

  Corner corner = support(axis);
  double lower = dot(corner.difference, axis);
  for (int i = 0; i < most_iterations && lower <= question.enough && simplex.add(corner); ++i) {
    const double upper = norm(simplex.nearest());
    if (upper <= question.touching + precision || upper - lower <= precision ||
        lower - question.touching >= question.share * (upper - question.touching)) {
      break;
    }
    const Vec3 direction = (1 / upper) * simplex.nearest();
    corner = support(direction);
    if (const double proven = dot(corner.difference, direction); proven > lower) {
      lower = proven;
      axis = direction;
    }
  }
  return lower;
}

}  // namespace wriggle::collision
