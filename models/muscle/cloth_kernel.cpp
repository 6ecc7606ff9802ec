#include "models/muscle/cloth_kernel.h"

#include <algorithm>

// Highway compiles the rest of this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/muscle/cloth_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/soft/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {
namespace {

using muscle::Fabric;
using Tag = hn::CappedTag<float, 16>;

class Stepper : Space<Tag> {
 public:
  explicit Stepper(Fabric& fabric) : f_(fabric), pitch_(fabric.pitch), h_(f_.dt / f_.sub_steps) {}

  void run(int index) {
    close_rings();
    const double share = (index + 0.5) / f_.sub_steps;
    sub_step(f_.poles[0] + share * (f_.goals[0] - f_.poles[0]),
             f_.poles[1] + share * (f_.goals[1] - f_.poles[1]),
             std::lerp(f_.pressures[0], f_.pressures[1], share));
    std::swap(f_.places, f_.next_places);
  }

 private:
  /// 1 in the lanes that hold nodes, and 0 past the end of the ring.
  [[nodiscard]] HWY_INLINE V real_from(int node) const {
    return hn::IfThenElseZero(hn::FirstN(Tag(), f_.around - node), all(1));
  }

  HWY_INLINE void close_rings() {
    for (int row = 0; row < 3 * f_.rings; ++row) {
      float* nodes = f_.places + row * pitch_ + Fabric::lead;
      nodes[-1] = nodes[f_.around - 1];
      nodes[f_.around] = nodes[0];
    }
  }

  /// The pull of a fibre that spans `span`. It goes slack rather than push.
  static HWY_INLINE Point fibre(const Point& span, const float* rest, V stiffness) {
    return span * (stiffness * hn::Max(all(0), all(1) - get(rest) / length(span)));
  }

  // Each strip of nodes is walked from the first pole to the last. A pole stands for a whole ring.
  HWY_INLINE void sub_step(const Vec3& first_pole, const Vec3& last_pole, double pressure) {
    const V h = all(h_);
    const V sixth = all(pressure / 6);
    const V gain = all(h_ / f_.node_mass);
    const V resistance = all(f_.node_mass * f_.damping / (1 + f_.damping * h_));
    const V axial = all(f_.node_mass * f_.axial_damping / (1 + f_.axial_damping * h_));
    const Point axis = all(f_.axis);
    const Point fall = all(h_ * f_.gravity);
    const Point start = all(first_pole);
    const Point end = all(last_pole);
    const Point start_velocity = all((f_.goals[0] - f_.poles[0]) / f_.dt);
    const Point spread = all((f_.goals[1] - f_.poles[1]) / f_.dt) - start_velocity;
    const V along = all(f_.along_stiffness);
    const V rounding = all(f_.rounding * pressure);
    const Point outward = axis * all(f_.half_tangent);
    const V hoop = all(f_.hoop_stiffness);

    for (int node = 0; node < f_.around; node += width) {
      const V real = real_from(node);
      Point below = start;
      Point below_left = start;
      Point x = get(f_.places + f_.at(0, node), pitch_);
      Point right = get(f_.places + f_.at(0, node) + 1, pitch_);
      Point down = fibre(start - x, f_.rests + f_.at(0, node), along);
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
        const float* rests = f_.rests + i;
        const Point up = fibre(above - x, rests + 3 * pitch_, along);
        Point force = up + down + fibre(left - x, rests + pitch_, hoop) +
                      fibre(right - x, rests + 2 * pitch_, hoop);
        force.add(sixth, gradient);

        // A slack ring could gain volume by curling through itself. This is the gradient of how
        // much longer it is than a circle of its area (Wirtinger's inequality), so a round one
        // feels none.
        force.add(rounding, (left - x) + (right - x) + cross(right - left, outward));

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
      float* sums = f_.sums + f_.at(0, node);
      put(sums, pitch_, get(sums, pitch_) + on_first);
      put(sums + 3 * pitch_, pitch_, get(sums + 3 * pitch_, pitch_) + on_last + down);
      put(sums + 6 * pitch_,
          moment + dot(end, cap));  // By Euler's theorem on homogeneous functions.
    }
  }

  Fabric& f_;
  std::ptrdiff_t pitch_;
  double h_;
};

void advance_fabric(Fabric& fabric, int index) { Stepper(fabric).run(index); }

}  // namespace
}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wriggle {

HWY_EXPORT(advance_fabric);

void muscle::sub_step(Fabric& fabric, int index) {
  HWY_DYNAMIC_DISPATCH(advance_fabric)(fabric, index);
}

muscle::Fabric::Fabric(int inner_rings, int nodes_around)
    : rings(inner_rings),
      around(nodes_around),
      pitch(lead + (around + 15) / 16 * 16 + 16),
      numbers(3 * (4 * rings + 4) * pitch / 16, Line{}),
      places(numbers[0].values),
      velocities(places + 3 * rings * pitch),
      next_places(velocities + 3 * rings * pitch),
      rests(next_places + 3 * rings * pitch),
      sums(rests + 3 * (rings + 1) * pitch) {}

}  // namespace wriggle
#endif
