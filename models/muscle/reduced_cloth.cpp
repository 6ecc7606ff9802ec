#include <algorithm>

#include "models/muscle/muscle.h"
#include "models/muscle/sack.h"

namespace wriggle::muscle {
namespace {

/// In the plane of one strip of nodes: along the axis, and out from it.
struct Pair {
  double z = 0, r = 0;
};

struct Square {
  double zz = 0, zr = 0, rz = 0, rr = 0;

  Pair operator*(const Pair& v) const { return {zz * v.z + zr * v.r, rz * v.z + rr * v.r}; }
  Square operator*(const Square& m) const {
    return {zz * m.zz + zr * m.rz, zz * m.zr + zr * m.rr, rz * m.zz + rr * m.rz,
            rz * m.zr + rr * m.rr};
  }
  [[nodiscard]] Square plus(double scale, const Square& m) const {
    return {zz + scale * m.zz, zr + scale * m.zr, rz + scale * m.rz, rr + scale * m.rr};
  }
  [[nodiscard]] Square inverse() const {
    return Square{}.plus(1 / (zz * rr - zr * rz), {rr, -zr, -rz, zz});
  }
};

/// The same fibres and pressure, but the sack stays round, so one strip of nodes stands for all.
/// Its own waves die within a millisecond, so the strip has no inertia, and its damping is
/// implicit. Its ends carry its mass.
class ReducedCloth final : public SoftMuscle {
 public:
  ReducedCloth(World& world, const Settings& s, const Attachment& from, const Attachment& to,
               const Command& command)
      : SoftMuscle(world, s, from, to, command),
        weave_(weave_of(s, natural_)),
        chord_(2 * std::sin(pi / s.around)),
        wedge_(std::sin(2 * pi / s.around) / 6),
        rings_(s.rings) {
    for (int i = 0; Ring & ring : rings_) {
      ring.place = {natural_ * i / (s.rings - 1), ring.radius = ring_radius(s, i)};
      if (i > 0)
        ring.rest =
            std::hypot(ring.place.z - rings_[i - 1].place.z, ring.radius - rings_[i - 1].radius);
      ++i;
    }
    volume_ = find_forces(0);
    damper_ = &world.add_tendon(
        {.path = {{from.link, from.on_link}, {to.link, to.on_link}}, .stiffness = 0, .force = {}});
  }

  void account(Totals& totals) const override {
    SoftMuscle::account(totals);
    totals.mass += settings_.mass;
    totals.moment += settings_.mass / 2 * (from_.place() + to_.place());
    totals.momentum += settings_.mass / 2 * (from_.velocity() + to_.velocity());
  }

  [[nodiscard]] double elastic_energy() const override { return energy_; }
  [[nodiscard]] double volume() const override { return volume_; }
  void draw(Drawing& /*drawing*/) const override {}

 private:
  struct Ring {
    Pair place, before;
    double radius = 0;  ///< At rest, as is the length of the fibre from the ring before.
    double rest = 0;
    Pair force;
    Square own, fibre;  ///< Stiffnesses: of the node, and between it and the one before.
  };

  /// Returns the volume.
  double find_forces(double pressure) {
    double sum = 0;
    energy_ = 0;
    for (Ring& ring : rings_) {
      const double stretch = chord_ * std::max(0.0, ring.place.r - ring.radius);
      ring.force = {0, -weave_.hoop * chord_ * stretch};
      ring.own = {.rr = weave_.hoop * chord_ * chord_};
      energy_ += weave_.hoop * stretch * stretch;
    }
    for (std::size_t i = 1; i < rings_.size(); ++i) {
      Ring& a = rings_[i - 1];
      Ring& b = rings_[i];
      const Pair span{b.place.z - a.place.z, b.place.r - a.place.r};
      const double length = std::sqrt(span.z * span.z + span.r * span.r);
      const double stretch = std::max(0.0, length - b.rest);
      const double across = weave_.along * stretch / length;
      const double along = (weave_.along - across) / (length * length);
      b.fibre = {across + along * span.z * span.z, along * span.z * span.r, along * span.z * span.r,
                 across + along * span.r * span.r};
      a.own = a.own.plus(1, b.fibre);
      b.own = b.own.plus(1, b.fibre);
      energy_ += weave_.along * stretch * stretch;

      // The strip's wedge of a frustum, and its volume's gradient.
      const double squares = a.place.r * a.place.r + a.place.r * b.place.r + b.place.r * b.place.r;
      const double push = pressure * wedge_;
      sum += wedge_ * squares * span.z;
      a.force.z += across * span.z - push * squares;
      b.force.z -= across * span.z - push * squares;
      a.force.r += push * span.z * (2 * a.place.r + b.place.r) + across * span.r;
      b.force.r += push * span.z * (2 * b.place.r + a.place.r) - across * span.r;
    }
    energy_ *= settings_.around / 2.0;
    return settings_.around * sum;
  }

  /// One step of Newton's method, by block elimination. Returns the pull of the strip afterwards.
  double relax(const Pair& drag) {
    const std::size_t last = rings_.size() - 1;
    for (std::size_t i = 1; i < last; ++i) {
      Ring& ring = rings_[i];
      const Pair resisted{drag.z * (ring.place.z - ring.before.z),
                          drag.r * (ring.place.r - ring.before.r)};
      ring.force = {ring.force.z - resisted.z, ring.force.r - resisted.r};
      ring.own = ring.own.plus(1, {drag.z, 0, 0, drag.r});
      if (i > 1) {
        const Square share = ring.fibre * rings_[i - 1].own;
        const Pair passed = share * rings_[i - 1].force;
        ring.own = ring.own.plus(-1, share * ring.fibre);
        ring.force = {ring.force.z + passed.z, ring.force.r + passed.r};
      }
      ring.own = ring.own.inverse();
    }
    Pair move;
    double pull = rings_[0].force.z - rings_[last].force.z;
    for (std::size_t i = last - 1; i > 0; --i) {
      Ring& ring = rings_[i];
      const Pair passed = rings_[i + 1].fibre * move;
      move = ring.own * Pair{ring.force.z + passed.z, ring.force.r + passed.r};
      const double most = ring.rest / 5;
      ring.place = {ring.place.z + std::clamp(move.z, -most, most),
                    std::max(ring.radius / 2, ring.place.r + std::clamp(move.r, -most, most))};
      // Damping acts between a node and the two poles.
      pull += drag.z * (ring.place.z - ring.before.z) *
              (1 - 2.0 * static_cast<double>(i) / static_cast<double>(last));
      if (i == last - 1) pull -= (rings_[last].fibre * move).z;
    }
    return (pull + (rings_[1].fibre * move).z) / 2;
  }

  void pull(double dt) override {
    const Vec3 a = from_.place();
    const Vec3 b = to_.place();
    const double length = norm(b - a);
    const Vec3 direction = (b - a) / length;
    const double scale = length / rings_.back().place.z;
    for (Ring& ring : rings_) ring.before = ring.place = {scale * ring.place.z, ring.place.r};

    const Settings& s = settings_;
    const double pressure_before = fill(dt);
    const double pressure = (pressure_before + pressure_) / 2;
    const double volume_before = volume_;
    const double per_rate = s.mass / (s.around * (s.rings - 2)) / dt;
    const double damping = std::max(s.cloth_damping, 1 / dt);
    for (int pass = 0; pass < 2; ++pass) {
      volume_ = find_forces(pressure);
      tension_ = s.around * relax({per_rate * (damping + axial_damping_of(s)), per_rate * damping});
    }
    work_ += std::max(0.0, pressure * (volume_ - volume_before));

    // The damper has the viscosity and Newmark's term, as the whole cloth's row does.
    const std::array velocities{from_.link->velocity_at(a), to_.link->velocity_at(b)};
    const double inertia = s.along * dt / 4;
    const double known = tension_ - inertia * dot(velocities[1] - velocities[0], direction);
    damper_->damping = settings_.damping + inertia;
    tension_ = known + damper_->tension;
    if (!started_) velocities_ = velocities;

    // The rings lie evenly between the ends, and so move with both.
    const double own = (2.0 * s.rings - 3) / (6 * (s.rings - 1));
    const auto weight = [&](int end) {
      const Vec3 gain = own * (velocities[end] - velocities_[end]) +
                        (0.5 - own) * (velocities[1 - end] - velocities_[1 - end]);
      return s.mass * (world_.gravity() / 2 - gain / dt);
    };
    // As the sack swings, its rings tilt, and that is damped too.
    double tilting = 0;
    for (const Ring& ring : rings_)
      tilting += s.mass / (s.rings - 2) * ring.place.r * ring.place.r / 2;
    const Vec3 apart = velocities[1] - velocities[0];
    const Vec3 between = known * direction + tilting * (s.cloth_damping + axial_damping_of(s)) /
                                                 (length * length) *
                                                 (apart - dot(apart, direction) * direction);
    from_.link->apply_force(weight(0) + between, a);
    to_.link->apply_force(weight(1) - between, b);
    velocities_ = velocities;
    started_ = true;
  }

  Weave weave_;
  double chord_;  ///< Of a hoop's fibre, for a unit of radius.
  double wedge_;
  std::vector<Ring> rings_;
  World::Tendon* damper_;
  double volume_ = 0;
  double energy_ = 0;
  bool started_ = false;
  std::array<Vec3, 2> velocities_;
};

}  // namespace

std::unique_ptr<Muscle> make_reduced_cloth(World& world, const Settings& settings,
                                           const Attachment& from, const Attachment& to,
                                           const Command& command) {
  return std::make_unique<ReducedCloth>(world, settings, from, to, command);
}

}  // namespace wriggle::muscle
