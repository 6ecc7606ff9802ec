// Each pair goes through sieves of rising cost. The first three take all states at once: the ball
// around one solid, then its box, then the axis that last separated the two. GJK takes the states
// that are left, one by one, with a hull's vertices in the lanes instead.
#include "kinematics/collision/kernel.h"

#include <bit>

#include "kinematics/collision/gjk.h"
#include "kinematics/collision/triangles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kinematics/collision/kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
// clang-format off
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace wriggle::collision::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Joint = kinematics::Frame::Joint;
using Core = Solid::Core;

constexpr hn::CappedTag<float, block_size> d;
constexpr std::size_t width = hn::MaxLanes(d);
using V = hn::Vec<decltype(d)>;

HWY_INLINE V all(float value) { return hn::Set(d, value); }

HWY_INLINE std::uint32_t bits(hn::Mask<decltype(d)> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(d, mask, bytes.data());
  return bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U;
}

// Vectors and transforms with one state in each lane.

struct V3 {
  V x, y, z;
};
HWY_INLINE V3 all(const float* v) { return {all(v[0]), all(v[1]), all(v[2])}; }
HWY_INLINE V3 minus(const V3& a, const V3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE V3 times(V s, const V3& a) { return {s * a.x, s * a.y, s * a.z}; }
HWY_INLINE V3 plus(const V3& a, V s, const V3& b) {
  return {hn::MulAdd(s, b.x, a.x), hn::MulAdd(s, b.y, a.y), hn::MulAdd(s, b.z, a.z)};
}
HWY_INLINE V inner(const V3& a, const V3& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}
HWY_INLINE V3 outer(const V3& a, const V3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

struct Rigid {
  V3 x, y, z, origin;
};
HWY_INLINE Rigid all(const Matrix& m) { return {all(&m[0]), all(&m[3]), all(&m[6]), all(&m[9])}; }
HWY_INLINE V3 turned(const Rigid& by, const V3& v) {
  return plus(plus(times(v.x, by.x), v.y, by.y), v.z, by.z);
}
HWY_INLINE V3 turned_back(const Rigid& by, const V3& v) {
  return {inner(by.x, v), inner(by.y, v), inner(by.z, v)};
}
HWY_INLINE Rigid compose(const Rigid& a, const Rigid& b) {
  return {turned(a, b.x), turned(a, b.y), turned(a, b.z),
          plus(plus(plus(a.origin, b.origin.x, a.x), b.origin.y, a.y), b.origin.z, a.z)};
}

HWY_INLINE V3 load(const Lanes* from, std::size_t first) {
  return {hn::Load(d, &from[0][first]), hn::Load(d, &from[1][first]), hn::Load(d, &from[2][first])};
}
HWY_INLINE Rigid load(const std::array<Lanes, 12>& m, std::size_t first) {
  return {load(&m[0], first), load(&m[3], first), load(&m[6], first), load(&m[9], first)};
}
HWY_INLINE void store(const V3& v, Lanes* to, std::size_t first) {
  hn::Store(v.x, d, &to[0][first]);
  hn::Store(v.y, d, &to[1][first]);
  hn::Store(v.z, d, &to[2][first]);
}
HWY_INLINE void store(const Rigid& pose, std::array<Lanes, 12>& m, std::size_t first) {
  store(pose.x, &m[0], first);
  store(pose.y, &m[3], first);
  store(pose.z, &m[6], first);
  store(pose.origin, &m[9], first);
}

/// Rodrigues's formula.
HWY_INLINE std::array<V3, 3> ball_turn(const V3& vector) {
  const V angle = hn::Max(hn::Sqrt(inner(vector, vector)), all(1e-12F));
  const V3 axis = times(all(1) / angle, vector);
  const V cosine = hn::Cos(d, angle);
  const V3 skew = times(hn::Sin(d, angle), axis);
  const V3 part = times(all(1) - cosine, axis);
  return {plus({cosine, skew.z, hn::Neg(skew.y)}, axis.x, part),
          plus({hn::Neg(skew.z), cosine, skew.x}, axis.y, part),
          plus({skew.y, hn::Neg(skew.x), cosine}, axis.z, part)};
}

/// Forward kinematics for the states from `first` on.
void place(Tables& tables, std::size_t first) {
  for (std::size_t i = 0; i < tables.stages.size(); ++i) {
    const Stage& stage = tables.stages[i];
    Rigid pose = all(stage.parent_from_joint);
    if (stage.parent >= 0) pose = compose(load(tables.world_from_stage[stage.parent], first), pose);
    const V value = hn::MulAdd(all(stage.gain), hn::Load(d, &tables.values[stage.variable][first]),
                               all(stage.offset));
    if (stage.joint == Joint::hinge) {
      const V sine = hn::Sin(d, value);
      const V cosine = hn::Cos(d, value);
      const V3 x = plus(times(cosine, pose.x), sine, pose.y);
      pose.y = plus(times(cosine, pose.y), hn::Neg(sine), pose.x);
      pose.x = x;
    } else if (stage.joint == Joint::slider) {
      pose.origin = plus(pose.origin, value, pose.z);
    } else {
      const auto [x, y, z] = ball_turn(load(&tables.values[stage.variable], first));
      pose = {turned(pose, x), turned(pose, y), turned(pose, z), pose.origin};
    }
    store(pose, tables.world_from_stage[i], first);
  }
  for (std::size_t i = 0; i < tables.moving_pieces; ++i) {
    const Piece& piece = tables.pieces[i];
    store(compose(load(tables.world_from_stage[piece.stage], first), all(piece.stage_from_solid)),
          tables.world_from_piece[i], first);
  }
}

HWY_INLINE Rigid placed(const Tables& tables, int piece, std::size_t first) {
  return tables.pieces[piece].stage < 0 ? all(tables.pieces[piece].stage_from_solid)
                                        : load(tables.world_from_piece[piece], first);
}

// How far a solid extends from its centre along a unit direction in each lane.

HWY_INLINE V box_extent(const Solid& solid, const V3& n) {
  return inner(all(solid.high.data()), {hn::Abs(n.x), hn::Abs(n.y), hn::Abs(n.z)}) +
         all(solid.rounding);
}

HWY_INLINE V extent(const Solid& solid, const V3& n) {
  if (solid.core == Core::box) return box_extent(solid, n);
  if (solid.core == Core::cylinder) {
    return all(solid.high[0]) * hn::Sqrt(n.x * n.x + n.y * n.y) + all(solid.high[2]) * hn::Abs(n.z);
  }
  const auto& [x, y, z] = solid.vertices;
  V even = all(-solid.outer);
  V odd = even;
  for (std::size_t i = 0; i < solid.vertex_count; i += 2) {
    even = hn::Max(even, inner(n, {all(x[i]), all(y[i]), all(z[i])}));
    odd = hn::Max(odd, inner(n, {all(x[i + 1]), all(y[i + 1]), all(z[i + 1])}));
  }
  return hn::Max(even, odd);
}

// One state at a time.

/// The point of a solid's core that lies farthest along `n`.
HWY_INLINE Vec3 support(const Solid& solid, const Vec3& n) {
  const auto side = [&](int axis) { return std::copysign(double{solid.high[axis]}, n[axis]); };
  if (solid.core == Core::box) return {side(0), side(1), side(2)};
  if (solid.core == Core::cylinder) {
    const double scale = solid.high[0] / std::max(std::sqrt(n.x * n.x + n.y * n.y), 1e-100);
    return {scale * n.x, scale * n.y, side(2)};
  }
  const auto& [x, y, z] = solid.vertices;
  const V3 direction{all(n.x), all(n.y), all(n.z)};
  V best = all(-2 * solid.outer);
  V best_start = hn::Zero(d);
  V start = hn::Zero(d);
  for (std::size_t i = 0; i < solid.vertex_count; i += width, start += all(width)) {
    const V along =
        inner(direction, {hn::LoadU(d, &x[i]), hn::LoadU(d, &y[i]), hn::LoadU(d, &z[i])});
    best_start = hn::IfThenElse(along > best, start, best_start);
    best = hn::Max(best, along);
  }
  Lanes starts;
  hn::Store(best_start, d, starts.data());
  // Should the direction not be finite, no lane is the best, and the last one serves.
  const int lane = std::countr_zero(bits(best == hn::MaxOfLanes(d, best)) | 1U << (width - 1));
  const int i = static_cast<int>(starts[lane]) + lane;
  return {x[i], y[i], z[i]};
}

struct Frame {
  Vec3 x, y, z, origin;

  [[nodiscard]] Vec3 out(const Vec3& v) const { return v.x * x + v.y * y + v.z * z; }
  [[nodiscard]] Vec3 in(const Vec3& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

HWY_INLINE Frame frame_of(const Tables& tables, int piece, std::size_t state) {
  Matrix m = tables.pieces[piece].stage_from_solid;
  if (tables.pieces[piece].stage >= 0) {
    for (std::size_t i = 0; i < m.size(); ++i) m[i] = tables.world_from_piece[piece][i][state];
  }
  return {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
}

/// The same as `distance`, as the least over the triangles that are near.
HWY_NOINLINE double distance_by_triangles(const Solid& a, const Solid& b, const Frame& b_from_a,
                                          const Pair& pair, Question question, Vec3& axis,
                                          Simplex& simplex) {
  using Support = std::function<Vec3(const Vec3&)>;
  const Frame same{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {}};
  double least = question.enough + 1e-5;
  // Visits a solid, or its triangles that are near `other`. All supports are in the frame of `b`.
  const auto each = [&](int side, const Support& other,
                        const std::function<void(const Support&)>& visit) {
    const Solid& solid = side == 0 ? a : b;
    const Frame& frame = side == 0 ? b_from_a : same;
    if (!pair.by_triangles[side])
      return visit(
          [&](const Vec3& n) { return frame.origin + frame.out(support(solid, frame.in(n))); });
    Vec3 low;
    Vec3 high;
    for (int k = 0; const Vec3& along : {frame.x, frame.y, frame.z}) {
      low[k] = dot(other(-along) - frame.origin, along) - least;
      high[k++] = dot(other(along) - frame.origin, along) + least;
    }
    solid.triangles->for_each_in(low, high, [&](Triangles::Corners corners) {
      for (Vec3& corner : corners) corner = frame.origin + frame.out(corner);
      visit([&](const Vec3& n) {
        return std::ranges::max(corners, {}, [&](const Vec3& c) { return dot(c, n); });
      });
      return least > question.touching;
    });
  };
  each(
      0, [&](const Vec3& n) { return support(b, n); },
      [&](const Support& of_a) {
        each(1, of_a, [&](const Support& of_b) {
          const auto corner = [&](const Vec3& n) { return Corner{of_a(-n) - of_b(n), of_a(-n)}; };
          Vec3 own_axis = axis;
          Simplex own;
          question.enough = least;
          const double lower = separation(corner, question, own_axis, own);
          if (lower < least) std::tie(least, axis, simplex) = std::tuple(lower, own_axis, own);
        });
      });
  return least;
}

/// Answers `question` for one state, in the frame of `b`, and remembers the axis.
double distance(const Tables& tables, Pair& pair, std::size_t state, Question question,
                Simplex& simplex) {
  const Solid& a = *tables.pieces[pair.a].solid;
  const Solid& b = *tables.pieces[pair.b].solid;
  const Frame world_from_a = frame_of(tables, pair.a, state);
  const Frame world_from_b = frame_of(tables, pair.b, state);
  const Frame b_from_a{world_from_b.in(world_from_a.x), world_from_b.in(world_from_a.y),
                       world_from_b.in(world_from_a.z),
                       world_from_b.in(world_from_a.origin - world_from_b.origin)};
  if (b.core == Core::half_space) {
    const Vec3 lowest = b_from_a.origin + b_from_a.out(support(a, b_from_a.in({0, 0, -1})));
    simplex.add({{0, 0, lowest.z}, lowest});
    return lowest.z - a.rounding;
  }
  const auto corner = [&](const Vec3& n) {
    const Vec3 on_a = b_from_a.origin + b_from_a.out(support(a, b_from_a.in(-n)));
    return Corner{on_a - support(b, n), on_a};
  };
  const double rounding = a.rounding + b.rounding;
  question.touching += rounding;
  question.enough += rounding;
  Vec3 axis{pair.axis[0], pair.axis[1], pair.axis[2]};
  double lower = separation(corner, question, axis, simplex);
  if (pair.exact() && lower <= question.enough)
    lower = distance_by_triangles(a, b, b_from_a, pair, question, axis, simplex);
  for (int i = 0; i < 3; ++i) pair.axis[i] = static_cast<float>(axis[i]);
  return lower - rounding;
}

/// Tests one vector's worth of states.
class Sieves {
 public:
  Sieves(Tables& tables, std::size_t first, std::size_t count, bool stop_at_first)
      : tables_(tables), first_(first), alive_((1U << count) - 1), stop_at_first_(stop_at_first) {}

  /// A bit for each state that touches.
  std::uint32_t run() {
    const std::uint32_t asked = alive_;
    for (Pair& pair : tables_.pairs) {
      const Solid& a = *tables_.pieces[pair.a].solid;
      const Solid& b = *tables_.pieces[pair.b].solid;
      const Rigid world_from_b = placed(tables_, pair.b, first_);
      const V3 centre = turned_back(
          world_from_b,
          minus(load(&tables_.world_from_piece[pair.a][9], first_), world_from_b.origin));
      const V3 offset = minus(centre, clamped(centre, b));
      const V limit = needed(pair) + all(a.outer + b.rounding);
      const std::uint32_t open = alive_ & bits(inner(offset, offset) <= limit * limit);
      if (open == 0) continue;
      look_closer(pair, open, centre, offset);
      if (alive_ == 0 || (stop_at_first_ && alive_ != asked)) break;
    }
    return asked & ~alive_;
  }

 private:
  HWY_INLINE static V3 clamped(const V3& p, const Solid& box) {
    return {hn::Clamp(p.x, all(box.low[0]), all(box.high[0])),
            hn::Clamp(p.y, all(box.low[1]), all(box.high[1])),
            hn::Clamp(p.z, all(box.low[2]), all(box.high[2]))};
  }

  /// The distance beyond which a pair is of no concern.
  [[nodiscard]] HWY_INLINE V needed(const Pair& pair) const {
    return hn::MulAdd(all(pair.rate), hn::Load(d, &tables_.reach[first_]), all(pair.margin));
  }

  /// `centre` is that of `a` in the frame of `b`, and `offset` leads to it from the box of `b`.
  HWY_NOINLINE void look_closer(Pair& pair, std::uint32_t open, V3 centre, V3 offset) {
    const Solid& a = *tables_.pieces[pair.a].solid;
    const Solid& b = *tables_.pieces[pair.b].solid;
    if (b.core == Core::cylinder) {
      const V radial = hn::Max(hn::Sqrt(centre.x * centre.x + centre.y * centre.y), all(1e-12F));
      const V outside = hn::Max(all(1) - all(b.high[0]) / radial, hn::Zero(d));
      offset.x = outside * centre.x;
      offset.y = outside * centre.y;
    }
    const V length = hn::Sqrt(inner(offset, offset));
    const V to_surface = length - all(b.rounding);

    // Where the ball within `a` touches, `a` does.
    const V to_solid =
        b.core == Core::hull ? hn::Sqrt(inner(centre, centre)) - all(b.inner) : to_surface;
    const std::uint32_t certain =
        pair.exact() ? 0 : open & bits(to_solid < all(a.inner + pair.margin));
    alive_ &= ~certain;
    if (certain != 0 && stop_at_first_) return;

    const Rigid world_from_a = load(tables_.world_from_piece[pair.a], first_);
    const Rigid world_from_b = placed(tables_, pair.b, first_);
    const V3 normal = times(all(1) / hn::Max(length, all(1e-12F)), offset);
    const V3 normal_in_a = turned_back(world_from_a, turned(world_from_b, normal));
    open &= alive_ & bits(to_surface - box_extent(a, normal_in_a) <= needed(pair));

    // Along an edge one axis separates many states. Try each new one for as long as that pays.
    for (bool pays = true; open != 0;) {
      if (pays && std::popcount(open) > 2) {
        const V3 axis = all(pair.axis.data());
        const V3 back = times(all(-1), turned_back(world_from_a, turned(world_from_b, axis)));
        const Vec3 one{pair.axis[0], pair.axis[1], pair.axis[2]};
        const float b_side =
            b.core == Core::half_space ? 0 : dot(support(b, one), one) + b.rounding;
        const V gap = inner(centre, axis) - extent(a, back) - all(b_side);
        const std::uint32_t parted = open & bits(gap > needed(pair));
        open &= ~parted;
        pays = std::popcount(parted) > 1;
        if (open == 0) return;
      }
      const std::uint32_t lane = std::countr_zero(open);
      open &= open - 1;
      if (settle(pair, first_ + lane)) continue;
      alive_ &= ~(1U << lane);
      if (stop_at_first_) return;
    }
  }

  /// Whether the pair is apart in one state. Cuts that state's reach to what is proven.
  bool settle(Pair& pair, std::size_t state) {
    float& reach = tables_.reach[state];
    const Question question{pair.margin, pair.margin + pair.rate * reach, 0.7};
    Simplex simplex;
    const double gap = distance(tables_, pair, state, question, simplex);
    if (gap <= question.touching) return false;
    if (gap < question.enough) reach = static_cast<float>((gap - pair.margin) / pair.rate);
    return true;
  }

  Tables& tables_;
  std::size_t first_;
  std::uint32_t alive_;
  bool stop_at_first_;
};

std::uint32_t test(Tables& tables, std::size_t count, bool stop_at_first) {
  std::uint32_t touching = 0;
  for (std::size_t first = 0; first < count && !(stop_at_first && touching != 0); first += width) {
    place(tables, first);
    touching |= Sieves(tables, first, std::min(width, count - first), stop_at_first).run() << first;
  }
  return touching;
}

std::vector<Gap> measure(Tables& tables, double range) {
  place(tables, 0);
  std::vector<Gap> gaps;
  for (std::size_t i = 0; i < tables.pairs.size(); ++i) {
    Pair& pair = tables.pairs[i];
    const Solid& a = *tables.pieces[pair.a].solid;
    const Solid& b = *tables.pieces[pair.b].solid;
    const Frame world_from_b = frame_of(tables, pair.b, 0);
    Vec3 offset = world_from_b.in(frame_of(tables, pair.a, 0).origin - world_from_b.origin);
    for (int k = 0; k < 3; ++k) offset[k] -= std::clamp<double>(offset[k], b.low[k], b.high[k]);
    if (norm(offset) > range + a.outer + b.rounding) continue;

    Simplex simplex;
    const double gap = distance(tables, pair, 0, {.enough = range}, simplex);
    if (gap > range) continue;
    const Vec3 away = world_from_b.out({pair.axis[0], pair.axis[1], pair.axis[2]});
    const Vec3 on_core = world_from_b.origin + world_from_b.out(simplex.nearest_on_a());
    const auto within = [&](int inner, int outer) {
      const Solid& held = *tables.pieces[inner].solid;
      const Triangles* holder = tables.pieces[outer].solid->triangles.get();
      const Frame from = frame_of(tables, inner, 0);
      const Frame to = frame_of(tables, outer, 0);
      return gap <= 0 && holder != nullptr &&
             holder->encloses(to.in(
                 from.origin + from.out(held.triangles ? held.triangles->some_point() : Vec3{}) -
                 to.origin));
    };
    gaps.push_back({i, std::max(gap, 0.0), on_core - a.rounding * away, away,
                    within(pair.a, pair.b) || within(pair.b, pair.a)});
  }
  return gaps;
}

}  // namespace
}  // namespace wriggle::collision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wriggle::collision {

HWY_EXPORT(test);
HWY_EXPORT(measure);

std::uint32_t test_block(Tables& tables, std::size_t count, bool stop_at_first) {
  return HWY_DYNAMIC_DISPATCH(test)(tables, count, stop_at_first);
}

std::vector<Gap> measure_gaps(Tables& tables, double range) {
  return HWY_DYNAMIC_DISPATCH(measure)(tables, range);
}

}  // namespace wriggle::collision
#endif
