// A hydrostat touches by a chain of beads along its axis, which deform with their cells.
// Contacts are found once in a frame, as planes, and are springs with Coulomb friction in each
// sub-step. Included once for each instruction set.
#if defined(WRIGGLE_HYDROSTAT_CONTACTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_HYDROSTAT_CONTACTS_INL_H
#undef WRIGGLE_HYDROSTAT_CONTACTS_INL_H
#else
#define WRIGGLE_HYDROSTAT_CONTACTS_INL_H
#endif

#include "models/hydrostat/tissue.h"
#include "models/soft/distance-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

/// Its vectors run over bodies alone, so for one body they hold one value.
template <class Number, int dimensions>
class Contacts : Space<hn::CappedTag<Number, hydrostat::Tissue<Number>::bodies>, dimensions> {
  using Tissue = hydrostat::Tissue<Number>;
  using Tag = hn::CappedTag<Number, Tissue::bodies>;
  using S = Space<Tag, dimensions>;
  using S::all, S::clamp, S::dot, S::first, S::get, S::length, S::put, S::width;
  using typename S::Point, typename S::T, typename S::V;
  using Mask = hn::Mask<Tag>;
  using Bead = typename Tissue::Bead;
  using End = typename Tissue::End;
  using Touch = typename Tissue::Touch;

  static constexpr hydrostat::Lattice l{dimensions};
  static constexpr int stride = Tissue::bodies;
  static constexpr bool alone = Tissue::bodies == 1;

  /// A contact's damping over its critical damping, times two.
  static constexpr double damping_share = 0.5;

  /// A contact's spring grows no stronger beyond this part of a bead's radius, which is more than
  /// muscles can press. So a body that starts inside an obstacle is eased out, not crushed.
  static constexpr double deepest_share = 0.12;

 public:
  explicit Contacts(Tissue& tissue) : t_(tissue), rows_(tissue.row(0)), pitch_(tissue.pitch) {}

  void find() {
    t_.touches.clear();
    if (t_.obstacles.empty() && !t_.self_contact) return;
    for (body_ = 0; body_ < Tissue::bodies; body_ += width) {
      string_beads();
      for (const Obstacle& obstacle : t_.obstacles) meet(obstacle);
      if (t_.self_contact) meet_itself();
    }
  }

  /// Adds to the rows of forces. Friction and the carriers take them up for `share` of a sub-step.
  HWY_INLINE void press(int sub_step, double share) {
    for (const Touch& touch : t_.touches) press(touch, sub_step, share);
    if constexpr (alone) {
      const double h = share * t_.frame / t_.sub_steps;
      for (const auto& tie : t_.ties) hold(tie, h);
      for (Carrier& carrier : t_.carriers) carrier.advance(h);
    }
  }

  /// A bead that bore no load in the frame has lost its grip.
  void release() {
    for (int k = 0; k < t_.beads; ++k) {
      for (int i = Tissue::lead; i < Tissue::at(t_.cells); i += width) {
        const V held = hn::IfThenElseZero(value(l.load + k, i) > all(0), all(1));
        T* grip = row(l.grip + k * dimensions, i);
        put(grip, pitch_, get(grip, pitch_) * held);
        put(row(l.load + k, i), all(0));
      }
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
        put(bead.centre.data(), stride, near.centre * inner + far.centre * outer);
        put(bead.left.data(), stride, left);
        put(bead.up.data(), stride, up);
        put(bead.ahead.data(), stride, ahead);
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

  void meet(const Obstacle& obstacle) {
    const int count = t_.cells * t_.beads;
    const V travel = all(obstacle.speed * t_.frame);
    const V friction =
        hn::Min(value(l.friction, Tissue::at(0, body_)), all(obstacle.link->surface().friction));
    // The body that carries the base may overlap the beads next to it.
    int index = 0;
    if (obstacle.link == t_.mount) index = static_cast<int>(*row(l.partner, Tissue::lead) / 2);
    while (index < count) {
      const Bead& bead = t_.chain[index];
      const Point centre = get(bead.centre.data(), stride);
      const V reach = get(bead.reach.data()) + travel;
      const Distance<Tag> to(obstacle, {centre.x, centre.y, centre.z}, reach);
      const Point normal{to.normal.x, to.normal.y, dimensions == 3 ? to.normal.z : all(0)};
      // A flat body glides over what faces it from out of its plane.
      const Mask near = hn::And(to.distance<reach, dot(normal, normal)> all(0.1));
      if (!hn::AllFalse(Tag(), near)) {
        add(index, -1, obstacle.carrier, near, normal, to.distance, friction);
      }
      index += obstacle.primitive() ? leap(to.distance - widest_ - travel) : 1;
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
        const Point apart = get(one.centre.data(), stride) - get(other.centre.data(), stride);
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
    const V left = dot(toward, get(bead.left.data(), stride));
    const V up = dot(toward, get(bead.up.data(), stride));
    const V ahead = dot(toward, get(bead.ahead.data(), stride));
    const V extent = hn::Sqrt(MulAdd(left, left, MulAdd(up, up, MulAdd(ahead, ahead, all(1e-24)))));
    const V scale = all(0.5) / extent;
    const V onward = ahead * scale * value(l.roundness, end.at) * all(2.0 / l.ring);
    const double outer = (index % t_.beads + 1.0) / t_.beads;
    for (int n = 0; n < 2 * l.ring; ++n) {
      const V side = (dimensions == 3 && n % 2 == 1 ? up : left) * scale;
      const V in_ring = all(1.0 / l.ring) + (n % l.ring < l.ring / 2 ? side : hn::Neg(side));
      const V weight =
          n < l.ring ? in_ring * all(1 - outer) - onward : in_ring * all(outer) + onward;
      put(&end.weights[n * stride], weight);
      mobility =
          MulAdd(weight * weight, value(l.inverse_mass, end.at + n / l.ring * stride), mobility);
    }
    return extent;
  }

  /// `distance` is from the centre of bead `a` to that of `b`, or else to an obstacle.
  void add(int a, int b, int carrier, Mask near, const Point& normal, V distance, V friction) {
    Touch& touch = t_.touches.emplace_back();
    touch.bead = a % t_.beads;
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
    if (carrier >= 0) mobility = mobility + all(4 * t_.carriers[carrier].mobility(first(place)));
    const V rate = value(l.contact_rate, touch.a.at);
    const V mass = hn::IfThenElseZero(near, all(1) / mobility);
    put(touch.normal.data(), stride, normal);
    put(touch.offset.data(), dot(normal, place) - gap);
    put(touch.stiffness.data(), mass * rate * rate);
    put(touch.damping.data(), mass * rate * all(damping_share));
    put(touch.friction.data(), friction);
    put(touch.deepest.data(), all(deepest_share) * radius);
    if constexpr (alone) t_.penetration = std::max(t_.penetration, -hn::GetLane(gap));
  }

  HWY_INLINE void press(const Touch& touch, int sub_step, double share) {
    const Point normal = get(touch.normal.data(), stride);
    const Point place = blend(l.position, touch.a);
    V depth = get(touch.offset.data()) -
              dot(normal, touch.b.at >= 0 ? place - blend(l.position, touch.b) : place);
    Carrier* carrier = alone && touch.carrier >= 0 ? &t_.carriers[touch.carrier] : nullptr;
    if (carrier != nullptr) depth = depth + dot(normal, all(carrier->displacement(first(place))));
    const V count = value(l.sub_steps, touch.a.at);
    const Mask closed = hn::And(depth > all(0), all(sub_step) < count);
    if (hn::AllFalse(Tag(), closed)) return;

    Point velocity = blend(l.velocity, touch.a);
    if (touch.b.at >= 0) velocity = velocity - blend(l.velocity, touch.b);
    if (carrier != nullptr) velocity = velocity - all(carrier->velocity(first(place)));
    const V stiffness = get(touch.stiffness.data());
    const V damping = get(touch.damping.data());
    const V parting = dot(velocity, normal);
    const V push = hn::IfThenElseZero(
        closed, hn::Max(all(0), NegMulAdd(damping, parting,
                                          stiffness * hn::Min(depth, get(touch.deepest.data())))));

    // The grip is a spring that slips at Coulomb's limit, so a body that friction can hold stops.
    const V limit = push * get(touch.friction.data());
    const V h = all(share * t_.frame) / count;
    T* kept = row(l.grip + touch.bead * dimensions, touch.a.at);
    const Point before = get(kept, pitch_);
    velocity.subtract(parting, normal);
    Point grip = before;
    grip.subtract(dot(grip, normal), normal);
    grip.subtract(stiffness * h, velocity);
    grip = grip * hn::Min(all(1), limit / length(grip));
    Point force = grip;
    force.subtract(damping, velocity);
    force = force * hn::Min(all(1), limit / length(force));
    force.add(push, normal);
    if (share > 0) {
      const Mask loaded = push > all(0);
      put(kept, pitch_,
          {hn::IfThenElse(loaded, grip.x, before.x), hn::IfThenElse(loaded, grip.y, before.y),
           hn::IfThenElse(loaded, grip.z, before.z)});
      put(row(l.load + touch.bead, touch.a.at),
          hn::Max(push, value(l.load + touch.bead, touch.a.at)));
    }

    spread(touch.a, force);
    if (touch.b.at >= 0) {
      spread(touch.b, Point{} - force);
    } else if constexpr (alone) {
      t_.impulse += first(force * h);
      if (carrier != nullptr) carrier->push(-first(force * h), first(place));
    }
  }

  HWY_INLINE void hold(const typename Tissue::Tie& tie, double h) {
    Carrier& carrier = t_.carriers[0];
    const int i = Tissue::lead;
    const Vec3 place = first(node(l.position, tie.node, i));
    const Vec3 stretch = tie.anchor + carrier.displacement(place) - place;
    const Vec3 lag = carrier.velocity(place) - first(node(l.velocity, tie.node, i));
    const double rate = 2 * *row(l.contact_rate, i);
    const double mass = 1 / (*row(l.inverse_mass, i) + l.ring * carrier.mobility(place));
    const Point force = all(mass * rate * (rate * stretch + damping_share * lag));
    T* sum = row(l.force + tie.node * dimensions, i);
    put(sum, pitch_, get(sum, pitch_) + force);
    t_.impulse += h * first(force);
    carrier.push(-h * first(force), place);
  }

  [[nodiscard]] HWY_INLINE Point blend(int rows, const End& end) const {
    Point sum;
    WRIGGLE_UNROLL
    for (int n = 0; n < 2 * l.ring; ++n) {
      sum.add(get(&end.weights[n * stride]), node(rows, n % l.ring, end.at + n / l.ring * stride));
    }
    return sum;
  }

  HWY_INLINE void spread(const End& end, const Point& force) {
    WRIGGLE_UNROLL
    for (int n = 0; n < 2 * l.ring; ++n) {
      T* place = row(l.force + n % l.ring * dimensions, end.at + n / l.ring * stride);
      Point sum = get(place, pitch_);
      sum.add(get(&end.weights[n * stride]), force);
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
