// The forces within a hydrostat, and its motion. Included once for each instruction set.
#if defined(WRIGGLE_HYDROSTAT_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_HYDROSTAT_CELLS_INL_H
#undef WRIGGLE_HYDROSTAT_CELLS_INL_H
#else
#define WRIGGLE_HYDROSTAT_CELLS_INL_H
#endif

#include "models/hydrostat/tissue.h"
#include "models/soft/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

/// Each pass walks along the rows, and so over cells or bodies, whichever lie side by side. Past
/// the tip it meets zeros, which give no force.
template <class Number, int dimensions>
class Cells : Space<hn::CappedTag<Number, lane_count>, dimensions> {
  using S = Space<hn::CappedTag<Number, lane_count>, dimensions>;
  using S::all, S::clamp, S::cross, S::dot, S::get, S::length, S::put, S::width;
  using typename S::Point, typename S::T, typename S::V;
  using Tissue = hydrostat::Tissue<T>;

  static constexpr hydrostat::Lattice l{dimensions};
  static constexpr int stride = Tissue::bodies;
  static constexpr int nodes = 2 * l.ring;

 public:
  explicit Cells(Tissue& tissue)
      : rows_(tissue.row(0)),
        pitch_(tissue.pitch),
        first_(Tissue::at(tissue.anchored ? 0 : -1)),
        tip_(Tissue::at(tissue.cells)) {}

  /// Moves each muscle's rest length toward its command (the paper's equation 1).
  template <bool surveyed>
  void tense(double dt) const {
    for (int i = first_; i < tip_; i += width) {
      const V stride_allowed = value(l.muscle_speed, i) * all(dt);
      const V contraction = value(l.contraction, i);
      Point x[nodes];
      if constexpr (surveyed) load(l.position, i, x);
      V work = value(l.work, i);
      WRIGGLE_UNROLL
      for (int m = -1; m < l.muscles; ++m) {
        V before = all(0);
        V now = all(0);
        if (m >= 0) {
          before = value(l.activation + m, i);
          now = before +
                clamp(value(l.command + m, i) - before, hn::Neg(stride_allowed), stride_allowed);
          put(row(l.activation + m, i), now);
        }
        V spent = all(0);
        WRIGGLE_UNROLL
        for (int s = 0; s < l.spring_count; ++s) {
          if (l.springs[s].muscle != m) continue;
          const V natural = value(l.natural + s, i);
          const V rest = NegMulAdd(contraction * now, natural, natural);
          put(row(l.rest + s, i), rest);
          if (!surveyed || m < 0) continue;
          const V shortening = contraction * (now - before) * natural;
          const V stretch = length(x[l.springs[s].to] - x[l.springs[s].from]) - rest;
          spent = MulAdd(value(l.stiffness + s, i) * shortening,
                         NegMulAdd(all(0.5), shortening, stretch), spent);
        }
        work = work + hn::Max(spent, all(0));
      }
      if constexpr (surveyed) put(row(l.work, i), work);
    }
  }

  /// Gravity, and the drag of water on each ring's motion across the axis. That drag is held for
  /// the frame, so it is kept below what would stop the ring.
  void weigh(double dt) const {
    for (int i = Tissue::lead; i < tip_ + stride; i += width) {
      Point pull = point(l.gravity, i);
      const V crossflow = value(l.crossflow, i);
      if (!hn::AllTrue(Tag(), crossflow == all(0))) {
        const Point left = node(l.position, 0, i) - node(l.position, l.ring / 2, i);
        const Point axis = dimensions == 2
                               ? Point{left.y, hn::Neg(left.x)}
                               : cross(left, node(l.position, 1, i) - node(l.position, 3, i));
        Point velocity;
        for (int n = 0; n < l.ring; ++n) velocity.add(all(1.0 / l.ring), node(l.velocity, n, i));
        const Point ahead = axis * (all(1) / length(axis));
        velocity.subtract(dot(velocity, ahead), ahead);
        pull.subtract(hn::Min(crossflow * length(velocity), all(1 / dt)), velocity);
      }
      put(row(l.pull, i), pitch_, pull);
    }
  }

  HWY_INLINE void find_forces() const {
    for (int i = first_; i < tip_; i += width) {
      Point x[nodes];
      Point v[nodes];
      Point force[nodes];
      load(l.position, i, x);
      load(l.velocity, i, v);

      // Pressure is the gradient of the volume's energy: the paper's equation 2, made exact.
      const V inverse_volume = value(l.inverse_volume, i);
      const V pressure =
          value(l.bulk, i) * inverse_volume * NegMulAdd(volume(x, force), inverse_volume, all(1));
      WRIGGLE_UNROLL
      for (Point& gradient : force) gradient = gradient * (pressure * all(gradient_scale));

      const V relaxation = value(l.relaxation, i);
      WRIGGLE_UNROLL
      for (int s = 0; s < l.spring_count; ++s) {
        const int from = l.springs[s].from;
        const int to = l.springs[s].to;
        const Point span = x[to] - x[from];
        const V inverse = all(1) / length(span);
        const V slack =
            NegMulAdd(relaxation * dot(span, v[to] - v[from]), inverse, value(l.rest + s, i));
        const V tension = value(l.stiffness + s, i) * NegMulAdd(slack, inverse, all(1));
        force[from].add(tension, span);
        force[to].subtract(tension, span);
      }
      WRIGGLE_UNROLL
      for (int n = 0; n < l.ring; ++n) {
        put(row(l.force + n * dimensions, i), pitch_, force[n]);
        put(row(l.far_force + n * dimensions, i + stride), pitch_, force[l.ring + n]);
      }
    }
    for (int i = tip_; i < tip_ + stride; i += width) {
      for (int n = 0; n < l.ring; ++n) put(row(l.force + n * dimensions, i), pitch_, Point{});
    }
  }

  /// Semi-implicit Euler, for sub-step `index` of a frame. Bodies that need fewer then wait.
  HWY_INLINE void integrate(double frame, int index) const {
    for (int i = Tissue::lead; i < tip_ + stride; i += width) {
      const V count = value(l.sub_steps, i);
      const V h = hn::IfThenElseZero(all(index) < count, all(frame) / hn::Max(count, all(1)));
      const V kept = all(1) / MulAdd(h, value(l.drag, i), all(1));
      const V inverse_mass = value(l.inverse_mass, i);
      const Point pull = point(l.pull, i);
      WRIGGLE_UNROLL
      for (int n = 0; n < l.ring; ++n) {
        Point acceleration = pull;
        acceleration.add(inverse_mass, node(l.force, n, i) + node(l.far_force, n, i));
        Point velocity = node(l.velocity, n, i);
        velocity.add(h, acceleration);
        velocity = velocity * kept;
        Point position = node(l.position, n, i);
        position.add(h, velocity);
        put(row(l.velocity + n * dimensions, i), pitch_, velocity);
        put(row(l.position + n * dimensions, i), pitch_, position);
      }
    }
  }

  void survey() const {
    for (int i = first_; i < tip_; i += width) {
      Point x[nodes];
      Point unused[nodes];
      load(l.position, i, x);
      const V bulk = value(l.bulk, i);
      const V error = hn::IfThenElseZero(
          bulk > all(0), hn::Abs(volume(x, unused) * value(l.inverse_volume, i) - all(1)));
      V twice = bulk * error * error;
      WRIGGLE_UNROLL
      for (int s = 0; s < l.spring_count; ++s) {
        const V stretch = length(x[l.springs[s].to] - x[l.springs[s].from]) - value(l.rest + s, i);
        twice = MulAdd(value(l.stiffness + s, i) * stretch, stretch, twice);
      }
      put(row(l.energy, i), all(0.5) * twice);
      put(row(l.worst_error, i), hn::Max(value(l.worst_error, i), error));
    }
  }

 private:
  using Tag = hn::CappedTag<T, lane_count>;

  static constexpr double gradient_scale = dimensions == 2 ? 1 / 2.0 : 1 / 12.0;

  /// `gradient` is left to be multiplied by `gradient_scale`. In 3D it is the exact volume of a
  /// trilinear hexahedron (Grandy, 1997).
  static HWY_INLINE V volume(const Point* x, Point* gradient) {
    const Point none;
    if constexpr (dimensions == 2) {
      const Point a = x[2] - x[1];
      const Point b = x[0] - x[3];
      gradient[2] = {b.y, hn::Neg(b.x)};
      gradient[0] = {hn::Neg(a.y), a.x};
      gradient[1] = none - gradient[2];
      gradient[3] = none - gradient[0];
      return all(gradient_scale) * dot(a, gradient[2]);
    } else {
      const Point a = x[6] - x[1], b = x[7] - x[0], c = x[6] - x[3];
      const Point d = x[2] - x[0], e = x[5] - x[0], f = x[6] - x[4];
      const Point ab = a + b, ce = c + e, fd = f + d;
      const Point c_d = cross(c, d), f_b = cross(f, b), a_e = cross(a, e);
      gradient[1] = cross(fd, e) - c_d;
      gradient[3] = cross(ab, d) - f_b;
      gradient[4] = cross(ce, b) - a_e;
      gradient[7] = cross(ce, f) + c_d;
      gradient[2] = cross(ab, c) + a_e;
      gradient[5] = cross(fd, a) + f_b;
      gradient[6] = none - (gradient[1] + gradient[3] + gradient[4]);
      gradient[0] = none - (gradient[7] + gradient[2] + gradient[5]);
      return all(gradient_scale) * (dot(ab, c_d) + dot(ce, f_b) + dot(fd, a_e));
    }
  }

  [[nodiscard]] HWY_INLINE T* row(int index, int i) const { return rows_ + index * pitch_ + i; }
  [[nodiscard]] HWY_INLINE V value(int index, int i) const { return get(row(index, i)); }
  [[nodiscard]] HWY_INLINE Point point(int first, int i) const {
    return get(row(first, i), pitch_);
  }
  [[nodiscard]] HWY_INLINE Point node(int first, int n, int i) const {
    return point(first + n * dimensions, i);
  }
  HWY_INLINE void load(int first, int i, Point* both_rings) const {
    WRIGGLE_UNROLL
    for (int n = 0; n < nodes; ++n)
      both_rings[n] = node(first, n % l.ring, i + n / l.ring * stride);
  }

  T* rows_;
  std::ptrdiff_t pitch_;
  int first_;
  int tip_;
};

}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
