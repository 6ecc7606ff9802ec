#include "models/muscle/cloth_kernel.h"

#include <algorithm>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/muscle/cloth_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "models/soft/distance-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {
namespace {

using muscle::Fabric;
using Tag = hn::CappedTag<float, 16>;

class Stepper : Space<Tag> {
 public:
  explicit Stepper(Fabric& fabric) : f_(fabric), pitch_(fabric.pitch), h_(f_.dt / f_.sub_steps) {}

  void run() {
    for (int k = 0; k < vectors(); ++k) {
      float* place = f_.places + start_of(k);
      put(place, pitch_, get(place, pitch_) + all(f_.shift));
    }
    find_touches();
    for (int step = 0; step < f_.sub_steps; ++step) {
      close_rings();
      if (!f_.touches.empty()) press();
      const double share = (step + 0.5) / f_.sub_steps;
      sub_step(f_.poles[0] + share * (f_.goals[0] - f_.poles[0]),
               f_.poles[1] + share * (f_.goals[1] - f_.poles[1]),
               std::lerp(f_.pressures[0], f_.pressures[1], share));
      std::swap(f_.places, f_.next_places);
    }
    f_.impulses = {h_ * sum(on_first_), h_ * sum(on_last_)};
    f_.volume = hn::GetLane(hn::SumOfLanes(Tag(), moment_)) / 18;
  }

 private:
  static HWY_INLINE Vec3 sum(const Point& p) {
    return first(
        {hn::SumOfLanes(Tag(), p.x), hn::SumOfLanes(Tag(), p.y), hn::SumOfLanes(Tag(), p.z)});
  }

  /// 1 in the lanes that hold nodes, and 0 past the end of the ring.
  [[nodiscard]] HWY_INLINE V real_from(int node) const {
    return hn::IfThenElseZero(hn::FirstN(Tag(), f_.around - node), all(1));
  }

  /// Vectors are numbered ring by ring.
  [[nodiscard]] int per_ring() const { return (f_.around + width - 1) / width; }
  [[nodiscard]] int vectors() const { return f_.rings * per_ring(); }
  [[nodiscard]] int start_of(int k) const { return f_.at(k / per_ring(), k % per_ring() * width); }

  HWY_INLINE void close_rings() {
    for (int row = 0; row < 3 * f_.rings; ++row) {
      float* nodes = f_.places + row * pitch_ + Fabric::lead;
      nodes[-1] = nodes[f_.around - 1];
      nodes[f_.around] = nodes[0];
    }
  }

  /// The pull of a fibre that spans `span`. It goes slack rather than push.
  static HWY_INLINE Point fibre(const Point& span, float rest, float stiffness) {
    const V squared = dot(span, span) + all(1e-20);
    const V guess = hn::ApproximateReciprocalSqrt(squared);
    const V inverse = guess * NegMulAdd(all(0.5) * squared * guess, guess, all(1.5));
    return span * (all(stiffness) * hn::Max(all(0), NegMulAdd(all(rest), inverse, all(1))));
  }

  // Each strip of nodes is walked from the first pole to the last. A pole stands for a whole ring.
  HWY_INLINE void sub_step(const Vec3& first_pole, const Vec3& last_pole, double pressure) {
    const V h = all(h_);
    const V sixth = all(pressure / 6);
    const V gain = all(h_ / f_.node_mass);
    const V resistance = all(f_.node_mass * f_.damping / (1 + f_.damping * h_));
    const V axial = all(f_.node_mass * f_.axial_damping / (1 + f_.axial_damping * h_));
    const Point axis = all(normalized(f_.goals[1] - f_.goals[0]));
    const Point fall = all(h_ * f_.gravity);
    const Point start = all(first_pole);
    const Point end = all(last_pole);
    const Point start_velocity = all((f_.goals[0] - f_.poles[0]) / f_.dt);
    const Point spread = all((f_.goals[1] - f_.poles[1]) / f_.dt) - start_velocity;
    moment_ = all(0);

    for (int node = 0; node < f_.around; node += width) {
      const V real = real_from(node);
      Point below = start;
      Point below_left = start;
      Point x = get(f_.places + f_.at(0, node), pitch_);
      Point right = get(f_.places + f_.at(0, node) + 1, pitch_);
      Point down = fibre(start - x, f_.make[0].along_rest, f_.make[0].along_stiffness);
      Point cap = cross(right - start, x - start);
      Point on_first = cap * sixth - down;
      Point on_last;
      V moment = dot(start, cap);

      for (int ring = 0; ring < f_.rings; ++ring) {
        const int i = f_.at(ring, node);
        const bool inner = ring + 1 < f_.rings;
        const Point left = get(f_.places + i - 1, pitch_);
        const Point above = inner ? get(f_.places + i + 3 * pitch_, pitch_) : end;
        const Point above_right = inner ? get(f_.places + i + 3 * pitch_ + 1, pitch_) : end;

        // Six times the volume's exact gradient is twice the area of the six neighbours' hexagon.
        const Point gradient =
            cross(above - right, left - above_right) + cross(below - left, right - below_left);
        moment = moment + dot(x, gradient);
        const Fabric::Ring& own = f_.make[ring];
        const Fabric::Ring& next = f_.make[ring + 1];
        const Point up = fibre(above - x, next.along_rest, next.along_stiffness);
        Point force = up + down + fibre(left - x, own.hoop_rest, own.hoop_stiffness) +
                      fibre(right - x, own.hoop_rest, own.hoop_stiffness);
        force.add(sixth, gradient);
        if (!f_.touches.empty()) force = force + get(f_.pressed + i, pitch_);

        // Damping acts between the node and the two poles, so it pushes against nothing else.
        const V share = all((ring + 1.0F) / static_cast<float>(f_.rings + 1));
        Point velocity = get(f_.velocities + i, pitch_);
        Point lag = velocity - start_velocity;
        lag.subtract(share, spread);
        Point drag = lag * resistance;
        drag.add(axial * dot(lag, axis), axis);
        force = force - drag;
        on_last.add(share, drag);
        on_first.add(all(1) - share, drag);

        velocity.add(gain, force);
        velocity = (velocity + fall) * real;
        Point place = x;
        place.add(h, velocity);
        put(f_.velocities + i, pitch_, velocity);
        put(f_.next_places + i, pitch_, place * real);

        if (!inner) cap = cross(x - end, right - end);
        down = Point{} - up;
        below = x;
        below_left = left;
        x = above;
        right = above_right;
      }
      on_last.add(sixth, cap);
      on_first_.add(real, on_first);
      on_last_.add(real, on_last + down);
      moment_ = MulAdd(real, moment + dot(end, cap), moment_);
    }
  }

  void find_touches() {
    f_.touches.clear();
    for (const Obstacle& obstacle : f_.obstacles) {
      for (int k = 0; k < vectors(); ++k) {
        const int i = start_of(k);
        const V real = real_from(k % per_ring() * width);
        const Point x = get(f_.places + i, pitch_);
        const V reach = MulAdd(length(get(f_.velocities + i, pitch_)) + all(obstacle.speed),
                               all(2 * f_.dt), all(0.002));
        const Distance<Tag> to(obstacle, x, reach);
        const auto near = hn::And(to.distance<reach, real> all(0));
        if (hn::AllFalse(Tag(), near)) continue;
        Fabric::Touch& touch = f_.touches.emplace_back(i, obstacle.carrier);
        const V kept = hn::IfThenElseZero(near, all(1));
        put(touch.normal.data(), 16, to.normal * kept);
        put(touch.offset.data(), hn::IfThenElse(near, dot(to.normal, x) - to.distance, all(-1)));
        const V deepest = hn::MaxOfLanes(Tag(), hn::IfThenElseZero(near, hn::Neg(to.distance)));
        f_.penetration = std::max<double>(f_.penetration, hn::GetLane(deepest));
      }
    }
  }

  /// Contacts are springs without friction.
  void press() {
    for (int k = 0; k < vectors(); ++k) put(f_.pressed + start_of(k), pitch_, Point{});
    for (const Fabric::Touch& touch : f_.touches) {
      const Point x = get(f_.places + touch.at, pitch_);
      const Point normal = get(touch.normal.data(), 16);
      Carrier* carrier = touch.carrier >= 0 ? &f_.carriers[touch.carrier] : nullptr;
      Point moved = x;
      if (carrier != nullptr) {
        moved = x - all(carrier->displacement({})) - cross(all(carrier->turn()), x);
      }
      const V depth = get(touch.offset.data()) - dot(normal, moved);
      if (hn::AllFalse(Tag(), depth > all(0))) continue;
      const Point force = normal * (all(f_.contact_stiffness) * clamp(depth, all(0), all(0.005)));
      put(f_.pressed + touch.at, pitch_, get(f_.pressed + touch.at, pitch_) + force);
      const Vec3 impulse = h_ * sum(force);
      if (carrier != nullptr) carrier->push(-impulse, {}, -h_ * sum(cross(x, force)));
      if (carrier == nullptr || !carrier->yields()) f_.from_scenery += impulse;
    }
    for (Carrier& carrier : f_.carriers) carrier.advance(h_);
  }

  Fabric& f_;
  std::ptrdiff_t pitch_;
  double h_;
  Point on_first_;
  Point on_last_;
  V moment_ = all(0);  ///< Eighteen times the volume, by Euler's theorem on homogeneous functions.
};

void advance_fabric(Fabric& fabric) { Stepper(fabric).run(); }

}  // namespace
}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wriggle {

HWY_EXPORT(advance_fabric);

void muscle::advance(Fabric& fabric) { HWY_DYNAMIC_DISPATCH(advance_fabric)(fabric); }

muscle::Fabric::Fabric(int inner_rings, int nodes_around)
    : rings(inner_rings),
      around(nodes_around),
      pitch(lead + (around + 15) / 16 * 16 + 16),
      numbers(4 * 3 * rings * pitch / 16, Line{}),
      places(numbers[0].values),
      velocities(places + 3 * rings * pitch),
      next_places(velocities + 3 * rings * pitch),
      pressed(next_places + 3 * rings * pitch) {}

void muscle::Fabric::set(float* rows, int ring, int node, const Vec3& value) const {
  for (int axis = 0; axis < 3; ++axis) {
    rows[at(ring, node) + axis * pitch] = static_cast<float>(value[axis]);
  }
}

}  // namespace wriggle
#endif
