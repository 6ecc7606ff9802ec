#include "physics/collision/ground_contacts.h"

#include <algorithm>
#include <span>

#include "physics/collision/height_surface.h"
#include "physics/description/algebra.h"

namespace wriggle {
namespace {

/// m. The ground is solid this far below its lowest point. What falls off its edge can pass under.
constexpr double thickness = 1;

/// A curve that slopes less than this against the ground lies along it, and its ends hold it.
constexpr double level = 1e-4;

/// m. Between its ends, a straight shape needs holding only where the ground bulges by this much.
constexpr double least_bulge = 5e-5;

/// Directions over the lower half of a ball, none more than 29° from the nearest.
const std::vector<Vec3>& feelers() {
  static const std::vector<Vec3> all = [] {
    std::vector<Vec3> directions;
    for (const auto& [dip, count] : {std::pair(0.0, 10), {0.55, 9}, {1.05, 6}}) {
      for (int i = 0; i < count; ++i) {
        const double turn = 2 * pi * i / count;
        directions.push_back(
            {std::cos(dip) * std::cos(turn), std::cos(dip) * std::sin(turn), -std::sin(dip)});
      }
    }
    return directions;
  }();
  return all;
}

class Prober {
 public:
  Prober(HeightSurface& surface, const Vec3& travel, double margin,
         std::vector<GroundContact>& found)
      : surface_(surface),
        cell_(std::min(surface.field().cell_x, surface.field().cell_y)),
        bottom_(surface.field().lowest - thickness),
        travel_(travel),
        fast_(travel.x * travel.x + travel.y * travel.y > cell_ * cell_ / 256),
        margin_(margin),
        found_(found) {}

  /// Gets ready for what lies in a box along the field's axes. False if that is under the ground.
  bool enter(const Vec3& centre, const Vec3& half) {
    const HeightSurface::Cover cover = surface_.cover(centre, half + Vec3{margin_, margin_, 0});
    up_ = cover.normal;
    curvature_ = cover.curvature;
    ceiling_ = dot(cover.point, up_) + margin_;
    return centre.z + half.z >= bottom_;
  }

  [[nodiscard]] const Vec3& up() const { return up_; }

  /// Where this is above 0, a point is surely beyond the margin.
  [[nodiscard]] double clearance(const Vec3& point) const { return dot(point, up_) - ceiling_; }

  /// Into how many parts a length has to be cut, for none to exceed `cells`.
  [[nodiscard]] int pieces(double length, double cells, int most) const {
    return static_cast<int>(
        std::min(std::max(1.0, std::ceil(length / (cells * cell_))), 1.0 * most));
  }

  void point(const Vec3& at) {
    if (clearance(at) > 0) return;
    const GroundContact touch = under(at);
    keep(touch);
    look_ahead(touch);
  }

  /// Leaves out the ends.
  void edge(Vec3 from, Vec3 to) {
    if (clearance(from) > clearance(to)) std::swap(from, to);
    const double low = clearance(from);
    if (low >= 0) return;
    if (const double high = clearance(to); high > 0) to = from + low / (low - high) * (to - from);
    const double length = norm(to - from);
    if (length < cell_ / 2) return;
    const Vec3 along = (to - from) / length;
    const int count = pieces(length, 0.5, 128);
    trace([&](double s) { return Place{from + s * along, along}; }, {0, length}, count, level);
  }

  /// The edges between two opposite sides of a face, leaving out its own.
  void face(const Vec3& a, const Vec3& a_end, const Vec3& b, const Vec3& b_end) {
    const int count = pieces(std::max(norm(a_end - a), norm(b_end - b)), 1, 16);
    for (int i = 1; i < count; ++i) {
      edge(a + (1.0 * i / count) * (a_end - a), b + (1.0 * i / count) * (b_end - b));
    }
  }

  /// `down` and `ahead` are unit vectors in its plane. Keeps only what is nearer than `within`, and
  /// returns the least of those distances.
  double circle(const Vec3& centre, const Vec3& down, const Vec3& ahead, double radius,
                double within) {
    if (clearance(centre + radius * down) >= 0) return unlimited;
    const auto on_rim = [&](const Vec3& normal) {
      return centre - radius * normalized(dot(normal, down) * down + dot(normal, ahead) * ahead);
    };
    if (const auto touch = roll(on_rim, radius / std::max(-dot(down, up_), 1e-12))) {
      return keep_within(*touch, within);
    }
    const double depth = std::max(-radius * dot(down, up_), 1e-12);
    const double arc = radius * std::acos(std::clamp(clearance(centre) / depth, -1.0, 1.0));
    const int count = std::max(pieces(2 * arc, 0.5, 95), 1 + static_cast<int>(arc / radius)) | 1;
    const auto place = [&](double s) {
      const double sine = std::sin(s / radius);
      const double cosine = std::cos(s / radius);
      return Place{centre + radius * (cosine * down + sine * ahead), cosine * ahead - sine * down};
    };
    const auto first = std::ssize(found_);
    trace(place, {-arc, arc}, count, 0);
    const auto far = [within](const GroundContact& touch) { return touch.distance >= within; };
    found_.erase(std::remove_if(found_.begin() + first, found_.end(), far), found_.end());
    for (const GroundContact& touch : std::span(found_).subspan(first))
      within = std::min(within, touch.distance);
    return within;
  }

  /// Where it has one place of contact, keeps that only if it is nearer than `within`, and returns
  /// its distance.
  double ball(const Vec3& centre, double radius, double within = unlimited) {
    if (clearance(centre) > radius) return unlimited;
    const auto touch = roll([&](const Vec3& normal) { return centre - radius * normal; }, radius);
    if (!touch) feel_round(centre, radius);
    return touch ? keep_within(*touch, within) : unlimited;
  }

 private:
  void feel_round(const Vec3& centre, double radius) {
    const std::optional<HeightSurface::Spot> below = surface_.at(centre.x, centre.y);
    if (below && centre.z <= below->point.z) {
      return keep(
          {centre - radius * below->normal, below->normal, under(centre).distance - radius});
    }
    const std::size_t first = found_.size();
    if (below) settle(centre, radius, *below, first);

    // Other places of contact show as ground that rises above the planes of those found so far.
    const double reach = 1.15 * (radius + margin_);
    for (const Vec3& direction : feelers()) {
      const Vec3 end = centre + reach * direction;
      const auto explains = [&](const GroundContact& touch) {
        return dot(touch.normal, direction) < -0.8;
      };
      if (clearance(end) > -margin_ ||
          std::ranges::any_of(std::span(found_).subspan(first), explains) ||
          under(end).distance >= 0) {
        continue;
      }
      if (const auto spot = surface_.crossing(centre, end)) settle(centre, radius, *spot, first);
    }
  }

  struct Place {
    Vec3 point;
    Vec3 tangent;
  };
  struct Sample {
    double s;
    GroundContact touch;
    double opening;  ///< How fast the gap grows along the curve.

    [[nodiscard]] double height() const { return touch.distance / touch.normal.z; }
  };

  GroundContact under(const Vec3& at) {
    const std::optional<HeightSurface::Spot> spot = surface_.at(at.x, at.y);
    if (!spot) return {at, {0, 0, 1}, unlimited};
    return {at, spot->normal, (at.z - spot->point.z) * spot->normal.z};
  }

  /// Ground that bends much less than a round shape meets it in one place, where their normals
  /// agree. `foot` gives the point of the shape that faces a normal. None on rougher ground.
  template <class Foot>
  std::optional<GroundContact> roll(const Foot& foot, double radius) {
    const double mismatch = curvature_ * (radius + margin_);
    if (fast_ || !(mismatch < 0.8)) return {};
    // Each pass multiplies the error of the normal by at most the mismatch.
    constexpr double tolerance = 2e-3;  // rad
    Vec3 normal = up_;
    Vec3 point = foot(normal);
    for (int i = 0; i < 8; ++i) {
      const GroundContact touch = under(point);
      if (!(std::abs(touch.distance) < radius)) break;
      const Vec3 error = mismatch * (touch.normal - normal);
      normal = touch.normal;
      point = foot(normal);
      if (dot(error, error) < tolerance * tolerance) {
        return GroundContact{point, normal, touch.distance + dot(point - touch.point, normal)};
      }
    }
    return {};
  }

  void keep(const GroundContact& touch) {
    if (touch.distance <= margin_) found_.push_back(touch);
  }

  double keep_within(const GroundContact& touch, double within) {
    if (touch.distance >= within || touch.distance > margin_) return within;
    found_.push_back(touch);
    return touch.distance;
  }

  void look_ahead(const GroundContact& now) {
    if (!fast_ || now.distance <= 0) return;
    const Vec3 next = now.point + travel_;
    if (under(next).distance >= 0) return;
    const std::optional<HeightSurface::Spot> wall = surface_.crossing(now.point, next);
    if (wall && (now.distance > margin_ || dot(wall->normal, now.normal) < 0.95)) {
      keep({now.point, wall->normal, dot(now.point - wall->point, wall->normal)});
    }
  }

  template <class Curve>
  Sample sample(const Curve& curve, double s) {
    const Place place = curve(s);
    const GroundContact touch = under(place.point);
    return {s, touch, dot(touch.normal, place.tangent)};
  }

  /// Finds the minima of the gap along a curve, whose parameter is its length.
  template <class Curve>
  void trace(const Curve& curve, const Range& stretch, int count, double least_slope) {
    Sample last = sample(curve, stretch.min);
    for (int i = 1; i <= count; ++i) {
      const Sample next = sample(curve, stretch.min + i * (stretch.max - stretch.min) / count);
      between(curve, last, next, least_slope, 3);
      look_ahead(next.touch);
      last = next;
    }
  }

  template <class Curve>
  void between(const Curve& curve, const Sample& a, const Sample& b, double least_slope,
               int splits) {
    if (a.opening < 0 && b.opening >= 0 && b.opening - a.opening > least_slope) {
      return narrow(curve, a, b);
    }
    // A gap that changes against its slopes at both ends has a ledge in between.
    const double change = b.height() - a.height();
    if (splits == 0 || !std::isfinite(change) || change * a.opening > -level * level ||
        a.opening * b.opening <= 0) {
      return;
    }
    const Sample middle = sample(curve, (a.s + b.s) / 2);
    between(curve, a, middle, least_slope, splits - 1);
    between(curve, middle, b, least_slope, splits - 1);
  }

  /// False position, in the form of Anderson and Björck.
  template <class Curve>
  void narrow(const Curve& curve, Sample a, Sample b) {
    for (int i = 0; i < 20 && std::abs(b.opening) > 1e-4; ++i) {
      const Sample next = sample(curve, b.s - b.opening * (b.s - a.s) / (b.opening - a.opening));
      if (next.opening * b.opening < 0) {
        a = b;
      } else {
        const double gained = 1 - next.opening / b.opening;
        a.opening *= gained > 0 ? gained : 0.5;
      }
      b = next;
    }
    keep(b.touch);
  }

  /// Slides a spot over the ground to where it is nearest to a ball.
  void settle(const Vec3& centre, double radius, HeightSurface::Spot spot, std::size_t first) {
    double share = 1;
    for (int i = 0; i < 40; ++i) {
      const Vec3 way = centre - spot.point;
      const Vec3 slide = way - dot(way, spot.normal) * spot.normal;
      const double length = norm(slide);
      if (share * length < 1e-4 * radius) break;
      const Vec3 to = spot.point + std::min(share, radius / (2 * length)) * slide;
      const std::optional<HeightSurface::Spot> next = surface_.at(to.x, to.y);
      const bool nearer = next && norm(centre - next->point) < norm(way);
      if (nearer) spot = *next;
      share = nearer ? std::min(1.0, 1.5 * share) : share / 3;
    }
    const Vec3 normal = normalized(centre - spot.point);
    const auto same = [&](const GroundContact& touch) { return dot(touch.normal, normal) > 0.99; };
    if (std::ranges::none_of(std::span(found_).subspan(first), same)) {
      keep({centre - radius * normal, normal, norm(centre - spot.point) - radius});
    }
  }

  HeightSurface& surface_;
  double cell_;
  double bottom_;
  Vec3 up_;
  double ceiling_ = 0;
  double curvature_ = 0;
  Vec3 travel_;
  bool fast_;
  double margin_;
  std::vector<GroundContact>& found_;
};

using Axes = std::array<Vec3, 3>;

void probe_box(const Vec3& centre, const Axes& half, Prober& prober) {
  const auto& [x, y, z] = half;
  const auto drop = [&](const Vec3& side) { return std::abs(dot(side, prober.up())); };
  if (prober.clearance(centre) > drop(x) + drop(y) + drop(z)) return;
  // Opposite corners follow each other, which lets the solver level a face sooner.
  for (const Vec3& edge : {x + y, -x - y, x - y, y - x}) {
    prober.point(centre + edge - z);
    prober.point(centre + edge + z);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3& a = half[axis];
    const Vec3& b = half[(axis + 1) % 3];
    const Vec3& c = half[(axis + 2) % 3];
    for (const Vec3& side : {b + c, -b - c, b - c, c - b}) {
      prober.edge(centre + side - a, centre + side + a);
    }
    for (const Vec3& middle : {centre - c, centre + c}) {
      prober.face(middle - a - b, middle - a + b, middle + a - b, middle + a + b);
    }
  }
}

void probe_capsule(const Shape& shape, const Vec3& centre, const Vec3& axis, Prober& prober) {
  const auto at = [&](double share) { return centre + shape.length * (share - 0.5) * axis; };
  const std::array gaps{prober.ball(at(0), shape.radius), prober.ball(at(1), shape.radius)};
  for (int i = 1, count = prober.pieces(shape.length, 1, 16); i < count; ++i) {
    const double share = 1.0 * i / count;
    prober.ball(at(share), shape.radius, (1 - share) * gaps[0] + share * gaps[1] - least_bulge);
  }
}

void probe_cylinder(const Shape& shape, const Vec3& centre, const Axes& axes, Prober& prober) {
  const auto& [x, y, axis] = axes;
  const double r = shape.radius;
  const double upright = dot(axis, prober.up());
  const Vec3 slant = upright * axis - prober.up();
  const Vec3 down = norm(slant) > 1e-6 ? normalized(slant) : x;
  const Vec3 ahead = cross(axis, down);
  std::array<double, 2> gaps{};
  for (std::size_t end = 0; end < 2; ++end) {
    const Vec3 middle = centre + shape.length * (static_cast<double>(end) - 0.5) * axis;
    gaps[end] = prober.circle(middle, down, ahead, r, unlimited);
    if (std::abs(upright) < 0.5) continue;
    for (const Vec3& spoke : {x, -x, y, -y}) prober.point(middle + r * spoke);
    prober.edge(middle - r * x, middle + r * x);
    prober.edge(middle - r * y, middle + r * y);
    prober.face(middle + r * x, middle + r * y, middle - r * y, middle - r * x);
  }

  for (int i = 1, count = prober.pieces(shape.length, 1, 8); i < count; ++i) {
    const double share = 1.0 * i / count;
    prober.circle(centre + shape.length * (share - 0.5) * axis, down, ahead, r,
                  (1 - share) * gaps[0] + share * gaps[1] - least_bulge);
  }
}

void probe_mesh(const Mesh& mesh, double diameter, const Pose& pose, Prober& prober) {
  const Vec3 up = inverse(pose.orientation) * prober.up();
  const auto low = [&, origin = prober.clearance(pose.position)](int vertex) {
    return origin + dot(mesh.vertices[vertex], up) <= 0;
  };
  bool any = false;
  for (int vertex = 0; vertex < std::ssize(mesh.vertices); ++vertex) {
    if (!low(vertex)) continue;
    any = true;
    prober.point(pose * mesh.vertices[vertex]);
  }
  if (!any || prober.pieces(diameter, 1, 2) == 1) return;
  for (const std::array<int, 3>& triangle : mesh.triangles) {
    if (std::ranges::none_of(triangle, low)) continue;
    const auto corner = [&](std::size_t i) { return mesh.vertices[triangle[i % 3]]; };
    const Vec3 sides{norm(corner(1) - corner(0)), norm(corner(2) - corner(1)),
                     norm(corner(0) - corner(2))};
    if (prober.pieces(std::max({sides.x, sides.y, sides.z}), 1, 2) == 1) continue;
    const Axes at{pose * corner(0), pose * corner(1), pose * corner(2)};
    for (std::size_t i = 0; i < 3; ++i) {
      if (triangle[i] < triangle[(i + 1) % 3]) prober.edge(at[i], at[(i + 1) % 3]);
    }
    prober.face(at[0], at[1], at[0], at[2]);
  }
}

}  // namespace

void touch_ground(const Shape& shape, const Vec3& half_extents, const Pose& field_from_shape,
                  const Vec3& travel, HeightSurface& surface, double margin,
                  std::vector<GroundContact>& found) {
  const Vec3& centre = field_from_shape.position;
  const auto turn = Basis::of(field_from_shape.orientation);
  const Axes axes{turn.x, turn.y, turn.z};
  const Vec3& own = half_extents;
  Vec3 half;
  for (int i = 0; i < 3; ++i) {
    const double along = std::abs(axes[2][i]);
    if (shape.kind == Shape::Kind::cylinder) {
      half[i] = own.z * along + shape.radius * std::sqrt(std::max(0.0, 1 - along * along));
    } else if (shape.kind == Shape::Kind::sphere || shape.kind == Shape::Kind::capsule) {
      half[i] = (own.z - shape.radius) * along + shape.radius;
    } else {
      half[i] = own.x * std::abs(axes[0][i]) + own.y * std::abs(axes[1][i]) + own.z * along;
    }
  }
  Prober prober(surface, travel, margin, found);
  if (!prober.enter(centre, half)) return;

  switch (shape.kind) {
    case Shape::Kind::sphere:
      prober.ball(centre, shape.radius);
      return;
    case Shape::Kind::capsule:
      return probe_capsule(shape, centre, axes[2], prober);
    case Shape::Kind::cylinder:
      return probe_cylinder(shape, centre, axes, prober);
    case Shape::Kind::box:
      return probe_box(centre, {own.x * axes[0], own.y * axes[1], own.z * axes[2]}, prober);
    case Shape::Kind::mesh:
      return probe_mesh(*shape.mesh, 2 * std::max({own.x, own.y, own.z}), field_from_shape, prober);
    default:
      return;
  }
}

}  // namespace wriggle
