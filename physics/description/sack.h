// A pressurised sack of fibres that stays round, so that one strip of its nodes stands for all. Its
// own waves die within a millisecond, so the strip has no inertia, and its damping is implicit. Its
// poles carry its mass.
#pragma once

#include "physics/description/kinematics.h"

namespace wriggle::native {

template <class T>
WRIGGLE_INLINE T dot(const Meridional<T>& a, const Meridional<T>& b) {
  return mad(a.z, b.z, a.r * b.r);
}

template <class T>
class SackStep {
 public:
  WRIGGLE_INLINE SackStep(const System<T>& s, int i)
      : s_(s),
        index_(s.sack_index[i]),
        law_(s.sack_laws[i]),
        state_(s.sacks[i]),
        rings_(&s.rings[index_.first_ring]),
        work_(&s.ring_work[index_.first_ring]),
        last_(index_.end_ring - index_.first_ring - 1) {}

  /// Sets the volume and the energy, and each ring's force and stiffness.
  WRIGGLE_KERNEL void find_forces(T pressure) const {
    T volume = T(0);
    T energy = T(0);
    const T hoop = law_.hoop * law_.chord;
    for (int i = 0; i <= last_; ++i) {
      const T stretch = law_.chord * max(rings_[i].place.r - rings_[i].radius, T(0));
      work_[i].force = {T(0), -hoop * stretch};
      work_[i].own[0] = {T(0), T(0)};
      work_[i].own[1] = {T(0), hoop * law_.chord};
      energy = mad(law_.hoop * stretch, stretch, energy);
    }
    const T push = pressure * law_.wedge;
    for (int i = 1; i <= last_; ++i) {
      const Pair a = rings_[i - 1].place;
      const Pair b = rings_[i].place;
      const Pair span = plus(T(-1), a, b);
      const T length = sqrt(dot(span, span));
      const T stretch = max(length - rings_[i].rest, T(0));
      const T across = law_.along * stretch / length;
      const T along = (law_.along - across) / (length * length);
      work_[i].fibre[0] = plus(along * span.z, span, {across, T(0)});
      work_[i].fibre[1] = plus(along * span.r, span, {T(0), across});
      for (int row = 0; row < 2; ++row) {
        work_[i - 1].own[row] = plus(T(1), work_[i].fibre[row], work_[i - 1].own[row]);
        work_[i].own[row] = plus(T(1), work_[i].fibre[row], work_[i].own[row]);
      }
      energy = mad(law_.along * stretch, stretch, energy);

      // The strip's wedge of a frustum, and its volume's gradient.
      const T squares = mad(a.r, a.r + b.r, b.r * b.r);
      volume = mad(squares, span.z, volume);
      work_[i - 1].force = plus(
          across, span, plus(push, {-squares, span.z * (a.r + a.r + b.r)}, work_[i - 1].force));
      work_[i].force =
          plus(-across, span, plus(push, {squares, span.z * (b.r + b.r + a.r)}, work_[i].force));
    }
    state_.volume = law_.strips * law_.wedge * volume;
    state_.energy = T(0.5) * law_.strips * energy;
  }

  /// Moves the strip on by a step, and loads the bodies at its poles.
  WRIGGLE_KERNEL void pull() const {
    const TendonIndex& tendon = s_.tendon_index[index_.tendon];
    Vector<T> places[2];
    Vector<T> velocities[2];
    for (int end = 0; end < 2; ++end) {
      places[end] = anchor_place(s_, tendon.first_anchor + end);
      velocities[end] = s_.velocity_at(s_.anchor_body[tendon.first_anchor + end], places[end]);
    }
    const T length = norm(places[1] - places[0]);
    const Vector<T> direction = (T(1) / length) * (places[1] - places[0]);
    const Vector<T> apart = velocities[1] - velocities[0];
    const T lengthening = dot(apart, direction);
    const T tension = nmad(law_.newmark, lengthening, inflate(length));
    s_.forces[index_.row] = tension + s_.forces[tendon.row];

    // As the sack swings, its rings tilt, and that is damped too.
    T squares = T(0);
    for (int i = 1; i < last_; ++i) squares = mad(rings_[i].place.r, rings_[i].place.r, squares);
    const Vector<T> between = mad(law_.tilt_drag * squares / (length * length),
                                  nmad(lengthening, direction, apart), tension * direction);

    // The rings lie evenly between the poles, and so move with both.
    Vector<T> accelerations[2];
    for (int end = 0; end < 2; ++end) {
      accelerations[end] = (state_.started / s_.dt()) * (velocities[end] - state_.velocities[end]);
      state_.velocities[end] = velocities[end];
    }
    state_.started = T(1);
    for (int end = 0; end < 2; ++end) {
      const Vector<T> felt = nmad(
          law_.own_weight, accelerations[end],
          nmad(T(0.5) - law_.own_weight, accelerations[1 - end], T(0.5) * s_.globals[0].gravity));
      const int body = s_.anchor_body[tendon.first_anchor + end];
      if (s_.body_index[body].yields == 0) continue;
      s_.loads[body] += Spatial<T>::force_at(places[end] - s_.centre_of(body),
                                             mad(law_.mass, felt, end == 0 ? between : -between));
    }
  }

 private:
  using Pair = Meridional<T>;
  using Square = Pair[2];

  /// s · a + b
  static WRIGGLE_INLINE Pair plus(T s, const Pair& a, const Pair& b) {
    return {mad(s, a.z, b.z), mad(s, a.r, b.r)};
  }
  static WRIGGLE_INLINE Pair times(const Square& m, const Pair& v) {
    return {dot(m[0], v), dot(m[1], v)};
  }

  /// Lets gas in through its valve, and returns the pull of all strips at that length.
  [[nodiscard]] WRIGGLE_KERNEL T inflate(T length) const {
    const T scale = length / rings_[last_].place.z;
    for (int i = 0; i <= last_; ++i) {
      rings_[i].place.z = scale * rings_[i].place.z;
      work_[i].before = rings_[i].place;
    }
    state_.activation = mad(state_.rate, s_.dt(), state_.activation);
    const T sought =
        mad(state_.activation, law_.most_pressure - law_.least_pressure, law_.least_pressure);
    const T before = state_.pressure;
    state_.pressure = mad(law_.unfilled, before - sought, sought);
    const T pressure = T(0.5) * (before + state_.pressure);
    const T volume = state_.volume;
    T pull = T(0);
    for (int pass = 0; pass < 2; ++pass) {
      find_forces(pressure);
      eliminate();
      pull = relax();
    }
    T& work = s_.tendons[index_.tendon].work;
    work = work + max(pressure * (state_.volume - volume), T(0));
    return law_.strips * pull;
  }

  /// A step of Newton's method is block tridiagonal. This leaves each ring's `own` inverted. All
  /// the blocks are symmetric.
  WRIGGLE_KERNEL void eliminate() const {
    for (int i = 1; i < last_; ++i) {
      RingWork<T>& ring = work_[i];
      const Pair moved = plus(T(-1), ring.before, rings_[i].place);
      ring.force = {nmad(law_.axial_drag, moved.z, ring.force.z),
                    nmad(law_.radial_drag, moved.r, ring.force.r)};
      Square own{{ring.own[0].z + law_.axial_drag, ring.own[0].r},
                 {ring.own[1].z, ring.own[1].r + law_.radial_drag}};
      if (i > 1) {
        const RingWork<T>& before = work_[i - 1];
        for (int row = 0; row < 2; ++row)
          own[row] = plus(T(-1), times(ring.fibre, times(before.own, ring.fibre[row])), own[row]);
        ring.force = plus(T(1), times(ring.fibre, times(before.own, before.force)), ring.force);
      }
      const T scale = T(1) / nmad(own[0].r, own[1].z, own[0].z * own[1].r);
      ring.own[0] = {scale * own[1].r, -scale * own[0].r};
      ring.own[1] = {-scale * own[1].z, scale * own[0].z};
    }
  }

  /// Moves the rings by that step, and returns the pull of the strip afterwards.
  [[nodiscard]] WRIGGLE_KERNEL T relax() const {
    Pair move{T(0), T(0)};
    T pull = work_[0].force.z - work_[last_].force.z;
    for (int i = last_ - 1; i > 0; --i) {
      move = times(work_[i].own, plus(T(1), times(work_[i + 1].fibre, move), work_[i].force));
      SackRing<T>& ring = rings_[i];
      const T most = T(0.2) * ring.rest;
      ring.place = {ring.place.z + clamp(move.z, -most, most),
                    max(ring.place.r + clamp(move.r, -most, most), T(0.5) * ring.radius)};
      // Damping acts between a node and the two poles.
      pull =
          mad(law_.axial_drag * (ring.place.z - work_[i].before.z), T(1 - 2.0 * i / last_), pull);
      if (i == last_ - 1) pull = pull - dot(work_[last_].fibre[0], move);
    }
    return T(0.5) * (pull + dot(work_[1].fibre[0], move));
  }

  const System<T>& s_;
  const SackIndex& index_;
  const SackLaw<T>& law_;
  SackState<T>& state_;
  SackRing<T>* rings_;
  RingWork<T>* work_;
  int last_;
};

template <class T>
WRIGGLE_KERNEL void apply_sacks(const System<T>& s) {
  for (int i = 0; i < s.sack_index.size; ++i) SackStep<T>(s, i).pull();
}

}  // namespace wriggle::native
