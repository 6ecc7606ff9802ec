#include "models/snake/chain.h"

#include <numbers>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/snake/chain.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, lane_count>;
using V = hn::Vec<Tag>;
using hn::MulAdd;
using hn::NegMulAdd;
using Segment = Chain::Segment;

constexpr float half_turn = std::numbers::pi_v<float>;

HWY_INLINE V all(float value) { return hn::Set(Tag(), value); }
HWY_INLINE V clamp(V value, V low, V high) { return hn::Min(hn::Max(value, low), high); }
HWY_INLINE V dot(V ax, V ay, V bx, V by) { return MulAdd(ax, bx, ay * by); }
HWY_INLINE V cross(V ax, V ay, V bx, V by) { return NegMulAdd(ay, bx, ax * by); }

/// Both at once, by Taylor's series within a quarter turn of a multiple of π. Good to 5e-7.
HWY_INLINE void sin_cos(V angle, V& sin, V& cos) {
  const auto half_turns = hn::NearestInt(angle * all(1 / half_turn));
  const V sign = hn::BitCast(Tag(), hn::ShiftLeft<31>(half_turns));
  const V x = NegMulAdd(hn::ConvertTo(Tag(), half_turns), all(half_turn), angle);
  const V xx = x * x;
  sin = all(-1.F / 39916800);
  cos = all(-1.F / 3628800);
  for (const float term : {1.F / 362880, -1.F / 5040, 1.F / 120, -1.F / 6, 1.F})
    sin = MulAdd(sin, xx, all(term));
  for (const float term : {1.F / 40320, -1.F / 720, 1.F / 24, -1.F / 2, 1.F})
    cos = MulAdd(cos, xx, all(term));
  sin = hn::Xor(sin * x, sign);
  cos = hn::Xor(cos, sign);
}

/// What the links from one joint to the tail oppose to that joint's acceleration (ax, ay, turn):
/// force = [xx xy; xy yy]·a + b·turn + f, and torque = b·a + turning·turn + n.
struct Articulated {
  V xx, xy, yy, bx, by, turning, fx, fy, n;
};

/// Steps the lanes of one SIMD vector, with surroundings if it is `rough`.
template <bool rough>
class Stepper {
 public:
  Stepper(Chain& chain, std::size_t offset)
      : c_(chain),
        offset_(offset),
        dt_(all(chain.dt)),
        mass_(get(chain.mass)),
        half_length_(get(chain.length) * all(0.5F)),
        stop_(mass_ * all(1 / chain.dt)),
        armature_(dt_ * MulAdd(dt_ * all(0.25F), get(chain.stiffness), get(chain.damping))) {}

  HWY_INLINE void step() {
    place_links();
    if constexpr (rough) meet_surroundings();
    pass_outward(pass_inward());
  }

  void sum_directions() {
    V x = all(0), y = all(0);
    for (const Segment& s : c_.segments) {
      x = x + get(s.cos);
      y = y + get(s.sin);
    }
    put(c_.ahead_x, x);
    put(c_.ahead_y, y);
  }

 private:
  [[nodiscard]] HWY_INLINE V get(const Lanes& lanes) const {
    return hn::Load(Tag(), lanes.data() + offset_);
  }
  HWY_INLINE V put(Lanes& lanes, V value) const {
    hn::Store(value, Tag(), lanes.data() + offset_);
    return value;
  }

  // Lays the chain out from the head, then finds the common motion that gives it its momentum.
  HWY_INLINE void place_links() {
    const V zero = all(0);
    V heading = get(c_.heading);
    V spin = zero, x = zero, y = zero, vx = zero, vy = zero;
    V sum_x = zero, sum_y = zero, sum_vx = zero, sum_vy = zero;
    V sum_spin = zero, orbit = zero, spread = zero;
    for (Segment& s : c_.segments) {
      heading = heading + get(s.angle);
      spin = put(s.spin, spin + get(s.rate));
      V sin, cos;
      sin_cos(heading, sin, cos);
      const V dx = half_length_ * put(s.cos, cos);
      const V dy = half_length_ * put(s.sin, sin);
      x = put(s.x, x - dx);
      y = put(s.y, y - dy);
      vx = put(s.vx, MulAdd(spin, dy, vx));
      vy = put(s.vy, NegMulAdd(spin, dx, vy));
      sum_x = sum_x + x;
      sum_y = sum_y + y;
      sum_vx = sum_vx + vx;
      sum_vy = sum_vy + vy;
      sum_spin = sum_spin + spin;
      orbit = orbit + cross(x, y, vx, vy);
      spread = spread + dot(x, y, x, y);
      x = x - dx;
      y = y - dy;
      vx = MulAdd(spin, dy, vx);
      vy = NegMulAdd(spin, dx, vy);
    }
    const auto count = static_cast<float>(c_.segments.size());
    centre_x_ = sum_x * all(1 / count);
    centre_y_ = sum_y * all(1 / count);
    const V inertia = get(c_.inertia);
    const V own =
        MulAdd(mass_, orbit - cross(centre_x_, centre_y_, sum_vx, sum_vy), inertia * sum_spin);
    const V locked =
        MulAdd(mass_, spread - dot(centre_x_, centre_y_, sum_x, sum_y), inertia * all(count));
    common_spin_ = (get(c_.angular_momentum) - own) / locked;
    common_vx_ = MulAdd(common_spin_, centre_y_, NegMulAdd(sum_vx, all(1 / count), get(c_.vx)));
    common_vy_ = NegMulAdd(common_spin_, centre_x_, NegMulAdd(sum_vy, all(1 / count), get(c_.vy)));
  }

  void meet_surroundings() {
    for (Segment& s : c_.segments) {
      put(s.outside.x, get(s.x) - centre_x_ + get(c_.x));
      put(s.outside.y, get(s.y) - centre_y_ + get(c_.y));
      put(s.outside.vx, NegMulAdd(common_spin_, get(s.y), get(s.vx) + common_vx_));
      put(s.outside.vy, MulAdd(common_spin_, get(s.x), get(s.vy) + common_vy_));
      put(s.outside.spin, get(s.spin) + common_spin_);
    }
    for (std::size_t k = 0; k < hn::Lanes(Tag()); ++k) c_.surroundings->push(offset_ + k);
  }

  // The grip integrates slip, so a link that friction can hold does stop, at any step size.
  HWY_INLINE V friction(Lanes& grip, V speed, V onward, V back, const Lanes& rise) const {
    if constexpr (rough) {
      onward = hn::Max(onward + get(rise), all(0));
      back = hn::Max(back - get(rise), all(0));
    }
    const V before = get(grip);
    const V sought = NegMulAdd(stop_, speed, before);
    if (c_.viscous) {
      const V fraction = hn::IfThenElse(speed > all(0), onward, back);
      const V now = put(grip, fraction * sought);
      return MulAdd(all(0.5F) * fraction, now - before, now);
    }
    const V now = put(grip, clamp(sought, hn::Neg(onward), back));
    return clamp(NegMulAdd(all(0.5F) * stop_, speed, now), hn::Neg(onward), back);
  }

  // The joint's torque is `torque − armature · acceleration`. The limit on it is applied with the
  // last step's acceleration. A joint about to pass its stop gets a great inertia that brakes it.
  HWY_INLINE void drive(Segment& s, V& torque, V& armature) const {
    const V angle = get(s.angle);
    const V rate = get(s.rate);
    const V stride = get(c_.max_speed) * dt_;
    const V old_point = get(s.set_point);
    const V point =
        put(s.set_point, old_point + clamp(get(s.target) - old_point, hn::Neg(stride), stride));
    const V lagged = armature_ * get(s.acceleration);
    const V wanted = NegMulAdd(get(c_.damping), rate, get(c_.stiffness) * (point - angle)) - lagged;
    const V most = get(c_.max_torque);
    torque = put(s.torque, clamp(wanted, hn::Neg(most), most) + lagged);

    const V next = MulAdd(dt_, rate, angle);
    const V excess = next - clamp(next, all(-half_turn / 2), all(half_turn / 2));
    const V brake = hn::IfThenZeroElse(excess == all(0), all(1e4F) * get(c_.inertia));
    put(s.brake, brake);
    armature = armature_ + brake;
    torque = NegMulAdd(brake * all(1 / (c_.dt * c_.dt)), excess, torque);
  }

  // From the tail to the head: Featherstone's articulated bodies, in the plane.
  HWY_INLINE Articulated pass_inward() {
    const V zero = all(0);
    const V end_inertia = MulAdd(mass_ * half_length_, half_length_, get(c_.inertia));
    Articulated a{zero, zero, zero, zero, zero, zero, zero, zero, zero};
    V sum_fx = zero, sum_fy = zero, sum_torque = zero;
    for (std::size_t i = c_.segments.size(); i-- > 0;) {
      Segment& s = c_.segments[i];
      const V cos = get(s.cos), sin = get(s.sin), x = get(s.x), y = get(s.y);
      const V vx = NegMulAdd(common_spin_, y, get(s.vx) + common_vx_);
      const V vy = MulAdd(common_spin_, x, get(s.vy) + common_vy_);
      V along = friction(s.grip_along, dot(cos, sin, vx, vy), get(c_.forward), get(c_.backward),
                         s.outside.rise_along);
      V across = friction(s.grip_across, cross(cos, sin, vx, vy), get(c_.sideways),
                          get(c_.sideways), s.outside.rise_across);
      if constexpr (rough) {
        along = along + dot(cos, sin, get(s.outside.force_x), get(s.outside.force_y));
        across = across + cross(cos, sin, get(s.outside.force_x), get(s.outside.force_y));
        sum_torque = sum_torque + get(s.outside.torque);
        a.n = a.n - get(s.outside.torque);
      }
      const V fx = NegMulAdd(sin, across, cos * along), fy = dot(sin, cos, along, across);
      sum_fx = sum_fx + fx;
      sum_fy = sum_fy + fy;
      sum_torque = sum_torque + cross(x, y, fx, fy);

      // The rear joint accelerates by `turn · t + w` more than the front one.
      const V spin = get(s.spin) + common_spin_;
      const V tx = (half_length_ + half_length_) * sin,
              ty = hn::Neg(half_length_ + half_length_) * cos;
      const V wx = put(s.vx, hn::Neg(spin * spin * ty)), wy = put(s.vy, spin * spin * tx);
      const V rear_fx = MulAdd(a.xx, wx, MulAdd(a.xy, wy, a.fx));
      const V rear_fy = MulAdd(a.xy, wx, MulAdd(a.yy, wy, a.fy));
      const V bx = MulAdd(a.xx, tx, MulAdd(a.xy, ty, a.bx));
      const V by = MulAdd(a.xy, tx, MulAdd(a.yy, ty, a.by));
      const V half_mass = all(0.5F) * mass_;
      a.n = MulAdd(half_length_, across, MulAdd(a.bx, wx, MulAdd(a.by, wy, a.n))) +
            dot(tx, ty, rear_fx, rear_fy);
      a.turning = MulAdd(
          tx, bx, MulAdd(ty, by, MulAdd(tx, a.bx, MulAdd(ty, a.by, a.turning + end_inertia))));
      a.fx = MulAdd(half_mass, wx, rear_fx - fx);
      a.fy = MulAdd(half_mass, wy, rear_fy - fy);
      a.bx = MulAdd(half_mass, tx, bx);
      a.by = MulAdd(half_mass, ty, by);
      a.xx = a.xx + mass_;
      a.yy = a.yy + mass_;

      // Free the front joint. For the head, that is its turning in the plane.
      V torque = zero, armature = zero;
      if (i > 0) drive(s, torque, armature);
      const V inverse = all(1) / (a.turning + armature);
      const V share_x = put(s.share_x, a.bx * inverse), share_y = put(s.share_y, a.by * inverse);
      const V share_turn = put(s.share_turn, a.turning * inverse);
      const V net = torque - a.n;
      put(s.free_acceleration, net * inverse);
      a = {NegMulAdd(a.bx, share_x, a.xx),
           NegMulAdd(a.bx, share_y, a.xy),
           NegMulAdd(a.by, share_y, a.yy),
           share_x * armature,
           share_y * armature,
           share_turn * armature,
           MulAdd(share_x, net, a.fx),
           MulAdd(share_y, net, a.fy),
           MulAdd(share_turn, net, a.n)};
    }

    const V per_force = all(1 / static_cast<float>(c_.segments.size())) / mass_;
    const V vx = put(c_.vx, MulAdd(dt_, MulAdd(per_force, sum_fx, get(c_.gravity_x)), get(c_.vx)));
    const V vy = put(c_.vy, MulAdd(dt_, MulAdd(per_force, sum_fy, get(c_.gravity_y)), get(c_.vy)));
    put(c_.x, MulAdd(dt_, vx, get(c_.x)));
    put(c_.y, MulAdd(dt_, vy, get(c_.y)));
    const V torque = sum_torque - cross(centre_x_, centre_y_, sum_fx, sum_fy);
    put(c_.angular_momentum, MulAdd(dt_, torque, get(c_.angular_momentum)));
    return a;
  }

  // From the head to the tail: accelerations, and with them the new rates and angles.
  HWY_INLINE void pass_outward(const Articulated& head) {
    const V inverse = all(1) / cross(head.xx, head.xy, head.xy, head.yy);
    V ax = cross(head.xy, head.yy, head.fx, head.fy) * inverse;
    V ay = cross(head.xy, head.xx, head.fy, head.fx) * inverse;
    V turn = all(0);
    V work = all(0);
    const V length = half_length_ + half_length_;
    for (Segment& s : c_.segments) {
      const V acceleration =
          NegMulAdd(get(s.share_x), ax,
                    NegMulAdd(get(s.share_y), ay,
                              NegMulAdd(get(s.share_turn), turn, get(s.free_acceleration))));
      turn = turn + acceleration;
      ax = MulAdd(turn, length * get(s.sin), ax + get(s.vx));
      ay = NegMulAdd(turn, length * get(s.cos), ay + get(s.vy));
      if (&s == c_.segments.data()) {
        const V heading = MulAdd(dt_, MulAdd(dt_, acceleration, common_spin_), get(c_.heading));
        put(c_.heading,
            NegMulAdd(hn::Round(heading * all(0.5F / half_turn)), all(2 * half_turn), heading));
        continue;
      }
      const V before = get(s.rate);
      const V rate = put(s.rate, MulAdd(dt_, acceleration, before));
      // The blow of a stop is no guide to the next step.
      put(s.acceleration, hn::IfThenElseZero(get(s.brake) == all(0), acceleration));
      put(s.angle, MulAdd(dt_, rate, get(s.angle)));
      const V most = get(c_.max_torque);
      const V load = put(
          s.load, clamp(NegMulAdd(armature_, acceleration, get(s.torque)), hn::Neg(most), most));
      work = work + hn::Max(load * (before + rate), all(0));
    }
    // A clamp can swallow a NaN, so a lane that has diverged is marked in its position.
    put(c_.x, MulAdd(all(0), turn, get(c_.x)));
    put(c_.work, MulAdd(dt_ * all(0.5F), work, get(c_.work)));
  }

  Chain& c_;
  std::size_t offset_;
  V dt_, mass_, half_length_;
  V stop_;  ///< The force that stops a link within a step, for a unit of speed.
  V armature_;
  V centre_x_{}, centre_y_{}, common_spin_{}, common_vx_{}, common_vy_{};
};

template <bool rough>
void advance_on(Chain& chain, int steps) {
  for (std::size_t offset = 0; offset < lane_count; offset += hn::Lanes(Tag())) {
    Stepper<rough> stepper(chain, offset);
    for (int i = 0; i < steps; ++i) stepper.step();
    stepper.sum_directions();
  }
}

void advance_vectors(Chain& chain, int steps) {
  chain.surroundings != nullptr ? advance_on<true>(chain, steps) : advance_on<false>(chain, steps);
}

}  // namespace
}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wriggle {

HWY_EXPORT(advance_vectors);

void advance(Chain& chain, int steps) { HWY_DYNAMIC_DISPATCH(advance_vectors)(chain, steps); }

}  // namespace wriggle
#endif
