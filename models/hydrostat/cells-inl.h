// The forces within a hydrostat, and its motion. Included once for each instruction set.
#if defined(WRIGGLE_HYDROSTAT_CELLS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WRIGGLE_HYDROSTAT_CELLS_INL_H
#undef WRIGGLE_HYDROSTAT_CELLS_INL_H
#else
#define WRIGGLE_HYDROSTAT_CELLS_INL_H
#endif

#include "models/hydrostat/rows.h"
#include "physics/soft/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace wriggle::HWY_NAMESPACE {

/// Each pass walks along the rows, and so over cells or bodies, whichever lie side by side. Past
/// the tip it meets zeros, which give no force.
template <class Tissue, int dimensions>
class Cells : Space<hn::CappedTag<typename Tissue::Number, lane_count>, dimensions> {
  using S = Space<hn::CappedTag<typename Tissue::Number, lane_count>, dimensions>;
  using S::all, S::clamp, S::cross, S::dot, S::get, S::length, S::put, S::width;
  using typename S::Point, typename S::T, typename S::V;

  static constexpr hydrostat::Lattice l{dimensions};
  static constexpr int stride = Tissue::bodies;
  static constexpr int nodes = 2 * l.ring;

 public:
  explicit Cells(Tissue& tissue)
      : rows_(tissue.row(0)),
        pitch_(tissue.pitch),
        first_(Tissue::at(tissue.anchored ? 0 : -1)),
        tip_(Tissue::at(tissue.cells)),
        beam_(tissue.beam) {}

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
          if (spring(s).muscle != m) continue;
          const V natural = value(l.natural + s, i);
          const V rest = NegMulAdd(contraction * now, natural, natural);
          put(row(l.rest + s, i), rest);
          if (!surveyed || m < 0) continue;
          const V shortening = contraction * (now - before) * natural;
          const V stretch = stretch_of(x, s, i);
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
  void weigh(double dt, std::span<const hydrostat::Bath> baths) const {
    for (int i = Tissue::lead; i < tip_ + stride; i += width) {
      Point pull = point(l.gravity, i);
      const V crossflow = value(l.crossflow, i);
      if (!baths.empty() || !hn::AllTrue(Tag(), crossflow == all(0))) {
        const Point left = node(l.position, 0, i) - node(l.position, l.ring / 2, i);
        const Point axis = dimensions == 2
                               ? Point{left.y, hn::Neg(left.x)}
                               : cross(left, node(l.position, 1, i) - node(l.position, 3, i));
        Point velocity;
        for (int n = 0; n < l.ring; ++n) velocity.add(all(1.0 / l.ring), node(l.velocity, n, i));
        const Point ahead = axis * (all(1) / length(axis));
        const auto drag = [&](Point through, V quadratic, V linear) {
          through.subtract(dot(through, ahead), ahead);
          pull.subtract(hn::Min(MulAdd(quadratic, length(through), linear), all(1 / dt)), through);
        };
        drag(velocity, crossflow, all(0));
        for (const auto& bath : baths) {
          // A slender body's viscous drag is about 4 times the viscosity, for each metre.
          const V radius = hn::Max(value(l.radius, i), all(1e-9));
          const Point centre =
              (node(l.position, 0, i) + node(l.position, l.ring / 2, i)) * all(0.5);
          const V depth = (all(std::min(bath.level, 1e9)) - dot(centre, all(bath.up))) / radius;
          const V wet = clamp(MulAdd(depth, all(0.5), all(0.5)), all(0), all(1)) *
                        value(l.inverse_density, i);
          pull.subtract(wet * all(bath.density), all(bath.gravity));
          drag(velocity - all(bath.flow), wet * all(bath.density / pi) / radius,
               wet * all(4 * bath.viscosity / pi) / (radius * radius));
        }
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
      const Twist twist(x);
      const V regain = dimensions == 3 ? twist.amount * value(l.twist_scale, i) : all(0);
      const V lack = NegMulAdd(volume(x, force), inverse_volume, all(1));
      const V squeeze =
          dimensions == 3 ? hn::Max(NegMulAdd(regain, twist.amount, lack), all(0)) : lack;
      const V suck = dimensions == 3
                         ? hn::Min(NegMulAdd(regain + regain, twist.amount, lack), all(0))
                         : all(0);
      const V push = value(l.bulk, i) * (dimensions == 3 ? squeeze + suck : lack);
      const V pressure = push * inverse_volume * all(gradient_scale);
      WRIGGLE_UNROLL
      for (Point& gradient : force) gradient = gradient * pressure;
      if constexpr (dimensions == 3)
        twist.add_gradient(MulAdd(value(l.bulk, i), suck, push) * (regain + regain), force);

      const V relaxation = value(l.relaxation, i);
      pull_springs<l.ring, l.first_diagonal>(x, v, force, relaxation, i);
      if (beam_) {
        pull_along_axis(x, v, force, relaxation, i);
        resist_shear(x, v, force, relaxation, i);
      } else {
        pull_springs<0, l.ring>(x, v, force, relaxation, i);
        pull_springs<l.first_diagonal, l.spring_count>(x, v, force, relaxation, i);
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
      const V twist = Twist(x).amount;
      const V regained = twist * twist * value(l.twist_scale, i);
      const V lack = NegMulAdd(volume(x, unused), value(l.inverse_volume, i), all(1)) - regained;
      const V error =
          hn::IfThenElseZero(bulk > all(0), hn::Max(hn::Max(lack, regained - lack), all(0)));
      V twice = bulk * error * error;
      WRIGGLE_UNROLL
      for (int s = 0; s < l.spring_count; ++s) {
        if (beam_ && s >= l.first_diagonal + l.faces) continue;
        const V stretch = stretch_of(x, s, i);
        twice = MulAdd(value(l.stiffness + s, i) * stretch, stretch, twice);
      }
      put(row(l.energy, i), all(0.5) * twice);
      put(row(l.worst_error, i), hn::Max(value(l.worst_error, i), error));
    }
  }

 private:
  using Tag = hn::CappedTag<T, lane_count>;

  static constexpr hydrostat::Spring spring(int s) {
    return dimensions == 2 ? hydrostat::flat_springs[s] : hydrostat::solid_springs[s];
  }

  static constexpr double gradient_scale = dimensions == 2 ? 1 / 2.0 : 1 / 12.0;

  /// A cell of straight edges loses θ²/6 of its volume as its rings turn by θ against each other,
  /// and a round one does not. That is given back, or a cell that is shortened would buckle by
  /// twisting. Under suction it is given back twice, since the squeezed springs on the rim would
  /// also buckle, as a solid would not.
  struct Twist {
    HWY_INLINE explicit Twist(const Point* x) : amount(all(0)) {
      if constexpr (dimensions == 3) {
        near_left = x[0] - x[2];
        near_up = x[1] - x[3];
        far_left = x[4] - x[6];
        far_up = x[5] - x[7];
        amount = dot(near_up, far_left) - dot(near_left, far_up);
      }
    }
    HWY_INLINE void add_gradient(V scale, Point* force) const {
      const auto across = [&](int from, int to, const Point& gradient) {
        force[from].add(scale, gradient);
        force[to].subtract(scale, gradient);
      };
      across(2, 0, far_up);
      across(1, 3, far_left);
      across(4, 6, near_up);
      across(7, 5, near_left);
    }

    Point near_left, near_up, far_left, far_up;
    V amount;  ///< sin θ, times twice the product of the rings' diameters.
  };

  template <int first, int end>
  HWY_INLINE void pull_springs(const Point* x, const Point* v, Point* force, V relaxation,
                               int i) const {
    WRIGGLE_UNROLL
    for (int s = first; s < end; ++s) {
      const int from = spring(s).from;
      const int to = spring(s).to;
      const Point span = x[to] - x[from];
      const V inverse = all(1) / length(span);
      const V slack =
          NegMulAdd(relaxation * dot(span, v[to] - v[from]), inverse, value(l.rest + s, i));
      const V tension = value(l.stiffness + s, i) * NegMulAdd(slack, inverse, all(1));
      force[from].add(tension, span);
      force[to].subtract(tension, span);
    }
  }

  static HWY_INLINE Point axis_of(const Point* x) {
    Point sum;
    WRIGGLE_UNROLL
    for (int n = 0; n < l.ring; ++n) sum = sum + (x[l.ring + n] - x[n]);
    return sum;
  }

  /// A beam's lengthwise fibres count only their span along its axis. Else those that are squeezed
  /// would fold over, in a cell that is much shorter than it is wide.
  HWY_INLINE void pull_along_axis(const Point* x, const Point* v, Point* force, V relaxation,
                                  int i) const {
    const V inverse = all(1) / length(axis_of(x));
    const Point axis = axis_of(x) * inverse;
    Point turning = axis_of(v) * inverse;
    turning.subtract(dot(turning, axis), axis);
    V tensions[l.ring];
    Point aside;
    WRIGGLE_UNROLL
    for (int n = 0; n < l.ring; ++n) {
      const Point span = x[l.ring + n] - x[n];
      const V rate = dot(v[l.ring + n] - v[n], axis) + dot(span, turning);
      tensions[n] = value(l.stiffness + n, i) *
                    MulAdd(relaxation, rate, dot(span, axis) - value(l.rest + n, i));
      aside.add(tensions[n] * inverse, span);
    }
    aside.subtract(dot(aside, axis), axis);
    WRIGGLE_UNROLL
    for (int n = 0; n < l.ring; ++n) {
      Point pull = aside;
      pull.add(tensions[n], axis);
      force[n] = force[n] + pull;
      force[l.ring + n] = force[l.ring + n] - pull;
    }
  }

  /// Springs along the diagonals would also stop a short cell from swelling, so a beam resists only
  /// the difference between a face's two. That is its shear, whatever its proportions.
  HWY_INLINE void resist_shear(const Point* x, const Point* v, Point* force, V relaxation,
                               int i) const {
    WRIGGLE_UNROLL
    for (int s = l.first_diagonal; s < l.first_diagonal + l.faces; ++s) {
      const hydrostat::Spring one = spring(s);
      const hydrostat::Spring other = spring(s + l.faces);
      const Point a = x[one.to] - x[one.from];
      const Point b = x[other.to] - x[other.from];
      const V rate = dot(a, v[one.to] - v[one.from]) - dot(b, v[other.to] - v[other.from]);
      const V tension =
          value(l.stiffness + s, i) * MulAdd(relaxation, rate, shear(a, b, s, s + l.faces, i));
      force[one.from].add(tension, a);
      force[one.to].subtract(tension, a);
      force[other.from].subtract(tension, b);
      force[other.to].add(tension, b);
    }
  }

  /// Beyond what the muscles ask, from the spans of the diagonals `s` and `other`.
  [[nodiscard]] HWY_INLINE V shear(const Point& a, const Point& b, int s, int other, int i) const {
    return MulAdd(all(0.5), dot(a, a) - dot(b, b), value(l.rest + other, i) - value(l.rest + s, i));
  }

  [[nodiscard]] HWY_INLINE V stretch_of(const Point* x, int s, int i) const {
    const Point span = x[spring(s).to] - x[spring(s).from];
    if (beam_ && s < l.ring)
      return dot(span, axis_of(x)) / length(axis_of(x)) - value(l.rest + s, i);
    if (!beam_ || s < l.first_diagonal) return length(span) - value(l.rest + s, i);
    const int other = s < l.first_diagonal + l.faces ? s + l.faces : s - l.faces;
    return shear(span, x[spring(other).to] - x[spring(other).from], s, other, i);
  }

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
  bool beam_;
};

}  // namespace wriggle::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
