// A hydrostat touches by a chain of beads along its axis, which deform with their cells.
// Contacts are found once in a frame, as planes, and are springs with Coulomb friction in each
// sub-step. Included once for each instruction set.
#if defined(WRIGGLE_HYDROSTAT_CONTACTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_HYDROSTAT_CONTACTS_INL_H
#undef WRIGGLE_HYDROSTAT_CONTACTS_INL_H
#else
#define WRIGGLE_HYDROSTAT_CONTACTS_INL_H
#endif

#include "models/hydrostat/rows.h"
#include "physics/soft/carrier.h"
#include "physics/soft/distance-inl.h"
#include "physics/soft/friction-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

/// Its vectors run over bodies alone, so for one body they hold one value.
template <class Tissue, int dimensions>
class Contacts : Space<hn::CappedTag<typename Tissue::Number, Tissue::bodies>, dimensions> {
  using Tag = hn::CappedTag<typename Tissue::Number, Tissue::bodies>;
  using S = Space<Tag, dimensions>;
  using S::all, S::clamp, S::dot, S::first, S::get, S::length, S::put, S::width;
  using typename S::Point, typename S::T, typename S::V;
  using Mask = hn::Mask<Tag>;
  using Bead = typename Tissue::Bead;
  using End = typename Tissue::End;
  using Touch = typename Tissue::Touch;

  static constexpr hydrostat::Lattice l{dimensions};
  static constexpr int stride = Tissue::bodies;
  static constexpr int pack = Tissue::pack;
  static constexpr bool alone = Tissue::bodies == 1;  ///< Only then are there carriers.

 public:
  explicit Contacts(Tissue& tissue) : t_(tissue), rows_(tissue.row(0)), pitch_(tissue.pitch) {}

  void find() {
    t_.touches.clear();
    if (t_.obstacles.empty() && !t_.self_contact) return;
    for (body_ = 0; body_ < Tissue::bodies; body_ += width) {
      string_beads();
      for (const auto& obstacle : t_.obstacles) meet(obstacle);
      if (t_.self_contact) meet_itself();
    }
  }

  /// Adds to the rows of forces. Friction and the carriers take them up for `share` of a sub-step.
  HWY_INLINE void press(int sub_step, double share) {
    if constexpr (alone) {
      for (auto& carrier : t_.carriers) carrier.follow(t_.clock);
    }
    for (const Touch& touch : t_.touches) press(touch, sub_step, share);
    if constexpr (alone) {
      const double h = share * t_.frame / t_.sub_steps;
      for (const auto& tie : t_.ties) hold(tie, h);
      for (auto& carrier : t_.carriers) carrier.hand_over();
      t_.clock += h;
    }
  }

  /// A grip that bore no load in the frame is lost.
  void release() {
    if (!std::exchange(t_.gripping, !t_.touches.empty()) && !t_.gripping) return;
    for (int i = Tissue::lead; i < Tissue::at(t_.cells); i += width) {
      V sum = all(0);
      for (int k = 0; k < 2 * t_.beads; ++k) {
        const V load = value(l.load + k, i);
        T* grip = row(l.grip + k * dimensions, i);
        put(grip, pitch_, get(grip, pitch_) * hn::IfThenElseZero(load > all(0), all(1)));
        put(row(l.load + k, i), all(0));
        sum = sum + load;
      }
      put(row(l.touch, i), sum * all(1 / t_.frame));
    }
  }

 private:
  struct Ring {
    Point centre, left, up;
    V speed;
  };

  [[nodiscard]] HWY_INLINE Ring ring_at(int i) const {
    const Point left = node(l.position, 0, i);
    const Point right = node(l.position, l.ring / 2, i);
    Ring ring{(left + right) * all(0.5),
              (left - right) * all(0.5),
              {},
              length(node(l.velocity, 0, i) + node(l.velocity, l.ring / 2, i)) * all(0.5)};
    if constexpr (dimensions == 3) {
      const Point up = node(l.position, 1, i);
      const Point down = node(l.position, 3, i);
      ring.centre = ring.centre * all(0.5) + (up + down) * all(0.25);
      ring.up = (up - down) * all(0.5);
    }
    return ring;
  }

  void string_beads() {
    longest_ = widest_ = all(0);
    Ring near = ring_at(Tissue::at(0, body_));
    for (int cell = 0; cell < t_.cells; ++cell) {
      const Ring far = ring_at(Tissue::at(cell + 1, body_));
      longest_ = hn::Max(longest_, length(far.centre - near.centre));
      const Point ahead = (far.centre - near.centre) * value(l.roundness, Tissue::at(cell, body_));
      const V travel = hn::Max(near.speed, far.speed) * all(1.5 * t_.frame);
      for (int k = 0; k < t_.beads; ++k) {
        const V outer = all((k + 1.0) / t_.beads);
        const V inner = all(1) - outer;
        const Point left = near.left * inner + far.left * outer;
        const Point up = near.up * inner + far.up * outer;
        const V radius =
            hn::Sqrt(hn::Max(hn::Max(dot(left, left), dot(up, up)), dot(ahead, ahead)));
        const V reach = MulAdd(radius, all(1.15), travel);
        Bead& bead = t_.chain[cell * t_.beads + k];
        put(bead.centre.data(), pack, near.centre * inner + far.centre * outer);
        put(bead.left.data(), pack, left);
        put(bead.up.data(), pack, up);
        put(bead.ahead.data(), pack, ahead);
        put(bead.reach.data(), reach);
        widest_ = hn::Max(widest_, reach);
      }
      near = far;
    }
    per_bead_ = all(t_.beads) / longest_;
  }

  /// How far along the chain the next bead is that could have closed `gap`, in any body. This keeps
  /// the search about linear in the length.
  [[nodiscard]] HWY_INLINE int leap(V gap) const {
    const V beads = gap * per_bead_;
    const V sure = hn::IfThenElseZero(beads > all(0), hn::Min(beads, all(1e6)));
    return 1 + static_cast<int>(hn::GetLane(hn::MinOfLanes(Tag(), sure)));
  }

  using Solid = Space<Tag>;

  [[nodiscard]] HWY_INLINE typename Solid::Point frame_part(int part) const {
    return Solid::get((*t_.frames_apart)[part].data() + body_, pack);
  }
  [[nodiscard]] HWY_INLINE typename Solid::Point among_obstacles(const Point& own) const {
    if (alone || !t_.frames_apart) return {own.x, own.y, own.z};
    return frame_part(0) + frame_part(1) * own.x + frame_part(2) * own.y + frame_part(3) * own.z;
  }
  [[nodiscard]] HWY_INLINE Point in_own_frame(const typename Solid::Point& way) const {
    if (alone || !t_.frames_apart) return {way.x, way.y, dimensions == 3 ? way.z : all(0)};
    return {Solid::dot(way, frame_part(1)), Solid::dot(way, frame_part(2)),
            dimensions == 3 ? Solid::dot(way, frame_part(3)) : all(0)};
  }

  template <class Part>
  void meet(const Part& obstacle) {
    const int count = t_.cells * t_.beads;
    const V travel = all(obstacle.speed * t_.frame);
    const V friction = hn::Min(value(l.friction, Tissue::at(0, body_)), all(obstacle.friction()));
    // The body that carries the base may overlap the beads next to it.
    int index = 0;
    if (t_.mounted_on(obstacle)) index = static_cast<int>(*row(l.partner, Tissue::lead) / 2);
    while (index < count) {
      const Bead& bead = t_.chain[index];
      const V reach = get(bead.reach.data()) + travel;
      const Distance<Tag> to(obstacle, among_obstacles(get(bead.centre.data(), pack)), reach);
      const Point normal = in_own_frame(to.normal);
      // A flat body glides over what faces it from out of its plane.
      const Mask near = hn::And(to.distance<reach, dot(normal, normal)> all(0.1));
      if (!hn::AllFalse(Tag(), near)) {
        add(index, -1, obstacle.carrier, near, normal, to.distance, friction);
      }
      index += obstacle.convex() ? leap(to.distance - widest_ - travel) : 1;
    }
  }

  void meet_itself() {
    const int count = t_.cells * t_.beads;
    const V friction = value(l.friction, Tissue::at(0, body_));
    for (int a = 0; a < count; ++a) {
      const Bead& one = t_.chain[a];
      const V partner = value(l.partner + a % t_.beads, Tissue::at(a / t_.beads, body_));
      const V reach = get(one.reach.data());
      for (auto b = static_cast<int>(hn::GetLane(hn::MinOfLanes(Tag(), partner))); b < count;) {
        const Bead& other = t_.chain[b];
        const Point apart = get(one.centre.data(), pack) - get(other.centre.data(), pack);
        const V distance = length(apart);
        const Mask near = hn::And(distance < reach + get(other.reach.data()), all(b) >= partner);
        if (!hn::AllFalse(Tag(), near)) {
          add(a, b, -1, near, apart * (all(1) / distance), distance, friction);
        }
        b += leap(distance - reach - widest_);
      }
    }
  }

  /// Makes `end` the point of a bead that lies farthest along `toward`, and returns how far that
  /// is. The gap's gradient is then that point's, so a contact neither makes nor loses energy.
  V attach(End& end, int index, const Point& toward, V& mobility) const {
    const Bead& bead = t_.chain[index];
    end.at = Tissue::at(index / t_.beads, body_);
    const V left = dot(toward, get(bead.left.data(), pack));
    const V up = dot(toward, get(bead.up.data(), pack));
    const V ahead = dot(toward, get(bead.ahead.data(), pack));
    const V extent = hn::Sqrt(MulAdd(left, left, MulAdd(up, up, MulAdd(ahead, ahead, all(1e-24)))));
    const V scale = all(0.5) / extent;
    const V onward = ahead * scale * value(l.roundness, end.at) * all(2.0 / l.ring);
    const double outer = (index % t_.beads + 1.0) / t_.beads;
    for (int n = 0; n < 2 * l.ring; ++n) {
      const V side = (dimensions == 3 && n % 2 == 1 ? up : left) * scale;
      const V in_ring = all(1.0 / l.ring) + (n % l.ring < l.ring / 2 ? side : hn::Neg(side));
      const V weight =
          n < l.ring ? in_ring * all(1 - outer) - onward : in_ring * all(outer) + onward;
      put(&end.weights[n * pack], weight);
      mobility =
          MulAdd(weight * weight, value(l.inverse_mass, end.at + n / l.ring * stride), mobility);
    }
    return extent;
  }

  /// `distance` is from the centre of bead `a` to that of `b`, or else to an obstacle.
  void add(int a, int b, int carrier, Mask near, const Point& normal, V distance, V friction) {
    Touch& touch = t_.touches.emplace_back();
    touch.grip = a % t_.beads + (b >= 0 || carrier >= 0 ? t_.beads : 0);
    touch.carrier = carrier;
    V mobility = all(0);
    const V radius = attach(touch.a, a, Point{} - normal, mobility);
    V gap = distance - radius;
    Point place = blend(l.position, touch.a);
    if (b >= 0) {
      gap = gap - attach(touch.b, b, normal, mobility);
      place = place - blend(l.position, touch.b);
    }
    // Many beads may press on a light body at once.
    if constexpr (alone) {
      if (carrier >= 0) mobility = mobility + all(4 * t_.carriers[carrier].mobility(first(place)));
    }
    const V rate = value(l.contact_rate, touch.a.at);
    const V mass = hn::IfThenElseZero(near, all(1) / mobility);
    put(touch.normal.data(), pack, normal);
    put(touch.offset.data(), dot(normal, place) - gap);
    put(touch.stiffness.data(), mass * rate * rate);
    put(touch.damping.data(), mass * rate * all(contact_damping));
    put(touch.friction.data(), friction);
    put(touch.deepest.data(), all(hydrostat::deepest_share) * radius);
    const V suction = value(l.suction, touch.a.at) * get(t_.suckers.data() + body_);
    put(touch.adhesion.data(), b >= 0 ? all(0) : hn::IfThenElseZero(near, suction));
    if constexpr (alone) t_.penetration = std::max(t_.penetration, -hn::GetLane(gap));
  }

  HWY_INLINE void press(const Touch& touch, int sub_step, double share) {
    const Point normal = get(touch.normal.data(), pack);
    const Point place = blend(l.position, touch.a);
    V depth = get(touch.offset.data()) -
              dot(normal, touch.b.at >= 0 ? place - blend(l.position, touch.b) : place);
    if constexpr (alone) {
      if (touch.carrier >= 0)
        depth = depth + dot(normal, all(t_.carriers[touch.carrier].displacement(first(place))));
    }
    const V count = value(l.sub_steps, touch.a.at);
    const V deepest = get(touch.deepest.data());
    const Mask running = all(sub_step) < count;
    const V adhesion = hn::IfThenElseZero(running, get(touch.adhesion.data()));
    const Mask closed =
        hn::And(depth > hn::IfThenElseZero(adhesion > all(0), hn::Neg(deepest)), running);
    if (hn::AllFalse(Tag(), closed)) return;

    Point velocity = blend(l.velocity, touch.a);
    if (touch.b.at >= 0) velocity = velocity - blend(l.velocity, touch.b);
    if constexpr (alone) {
      if (touch.carrier >= 0)
        velocity = velocity - all(t_.carriers[touch.carrier].velocity(first(place)));
    }
    const V h = all(share * t_.frame) / count;
    T* kept = row(l.grip + touch.grip * dimensions, touch.a.at);
    const Point before = get(kept, pitch_);
    const ContactLaw<Tag, dimensions> law(
        get(touch.stiffness.data()), get(touch.damping.data()), get(touch.friction.data()), deepest,
        adhesion, normal, hn::IfThenElse(closed, depth, hn::Neg(deepest)), velocity, before, h);
    const Point& force = law.force;
    if (share > 0) {
      const Mask loaded = law.push > all(0);
      put(kept, pitch_,
          {hn::IfThenElse(loaded, law.grip.x, before.x),
           hn::IfThenElse(loaded, law.grip.y, before.y),
           hn::IfThenElse(loaded, law.grip.z, before.z)});
      T* load = row(l.load + touch.grip, touch.a.at);
      put(load, MulAdd(law.push, h, get(load)));
    }

    spread(touch.a, force);
    if (touch.b.at >= 0) {
      spread(touch.b, Point{} - force);
    } else if constexpr (alone) {
      if (touch.carrier >= 0) {
        t_.carriers[touch.carrier].push(-first(force * h), first(place));
      } else {
        t_.impulse += first(force * h);
      }
    }
  }

  template <class Tie>
  HWY_INLINE void hold(const Tie& tie, double h) {
    auto& carrier = t_.carriers[0];
    const int i = Tissue::lead;
    const Vec3 place = first(node(l.position, tie.node, i));
    const double mass = 1 / (*row(l.inverse_mass, i) + l.ring * carrier.mobility(place));
    const Vec3 force = carrier.hold(tie.anchor, place, first(node(l.velocity, tie.node, i)), mass,
                                    2 * *row(l.contact_rate, i), h);
    T* sum = row(l.force + tie.node * dimensions, i);
    put(sum, pitch_, get(sum, pitch_) + all(force));
  }

  [[nodiscard]] HWY_INLINE Point blend(int rows, const End& end) const {
    Point sum;
    WRIGGLE_UNROLL
    for (int n = 0; n < 2 * l.ring; ++n) {
      sum.add(get(&end.weights[n * pack]), node(rows, n % l.ring, end.at + n / l.ring * stride));
    }
    return sum;
  }

  HWY_INLINE void spread(const End& end, const Point& force) {
    WRIGGLE_UNROLL
    for (int n = 0; n < 2 * l.ring; ++n) {
      T* place = row(l.force + n % l.ring * dimensions, end.at + n / l.ring * stride);
      Point sum = get(place, pitch_);
      sum.add(get(&end.weights[n * pack]), force);
      put(place, pitch_, sum);
    }
  }

  [[nodiscard]] HWY_INLINE T* row(int index, int i) const { return rows_ + index * pitch_ + i; }
  [[nodiscard]] HWY_INLINE V value(int index, int i) const { return get(row(index, i)); }
  [[nodiscard]] HWY_INLINE Point node(int rows, int n, int i) const {
    return get(row(rows + n * dimensions, i), pitch_);
  }

  Tissue& t_;
  T* rows_;
  std::ptrdiff_t pitch_;

  // While contacts are found.
  int body_ = 0;
  V longest_ = all(0);
  V widest_ = all(0);
  V per_bead_ = all(0);
};

}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
