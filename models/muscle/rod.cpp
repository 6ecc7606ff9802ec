#include "models/muscle/rod.h"

#include <algorithm>

#include "models/muscle/sack.h"

namespace wriggle::muscle {
namespace {

/// The part of a hard length's error that is taken up in one step.
constexpr double recovery = 0.2;

class Rod final : public Muscle {
 public:
  Rod(World& world, const Settings& settings, const Attachment& from, const Attachment& to,
      double activation)
      : Muscle(world, settings, from, to, activation), neutral_(activation) {}

  void account(Totals& totals) const override {
    Muscle::account(totals);
    totals.energy += elastic_energy();
  }

  [[nodiscard]] double elastic_energy() const override {
    const double stretch = length() - rest(activation_);
    return hard() ? 0 : settings_.stiffness * stretch * stretch / 2;
  }

  void draw(Drawing& drawing) const override {
    const double radius = natural_ * (hard() ? 0.025 : 0.05);
    drawing.skins.push_back(
        closed_skin(spindle(from_.place(), to_.place(), radius, 12, 12), 12, colour()));
  }

 private:
  [[nodiscard]] bool hard() const { return settings_.type == Settings::Type::distance; }
  [[nodiscard]] double rest(double activation) const {
    return natural_ * (1 - settings_.contraction * (activation - neutral_));
  }

  // The row pulls `from` toward `to`, so its speed is that of shortening and its force is tension.
  void pull(double before, double dt) override {
    const Vec3 a = from_.place();
    const Vec3 b = to_.place();
    const double span = std::max(norm(b - a), 1e-12);
    Row row{.a = from_.link,
            .point_a = a,
            .b = to_.link,
            .point_b = b,
            .direction = (b - a) / span,
            .result = &tension_};
    const double speed = dot(from_.velocity() - to_.velocity(), row.direction);
    const double shortening = rest(before) - rest(activation_);
    const double stretch = span - rest(activation_);
    if (hard()) {
      const double error = span - rest(before);
      work_ += std::max(0.0, tension_ * speed * dt);
      if (std::abs(tension_) < settings_.max_force)
        ledger_.gap = std::max(ledger_.gap, std::abs(error));
      row.target = (shortening + recovery * error) / dt;
      row.force = {-settings_.max_force, settings_.max_force};
    } else {
      // Newmark's average acceleration, as in joints: stable, with no damping from the step.
      const double k = settings_.stiffness;
      work_ += std::max(0.0, k * shortening * (stretch - shortening / 2));
      row.compliance = 1 / (settings_.damping + k * dt / 4);
      row.target = row.compliance * k * (stretch + dt * speed / 4);
    }

    for (const auto& [end, sign] : {std::pair{&from_, -1}, std::pair{&to_, 1}}) {
      if (end->yields()) continue;
      ledger_.supplied += std::max(0.0, sign * tension_ * dt * dot(end->velocity(), row.direction));
    }
    if (from_.yields() || to_.yields()) {
      world_.add(row);
    } else {
      tension_ = hard() ? 0 : (row.target - speed) / row.compliance;
    }
  }

  double neutral_;
};

}  // namespace

std::unique_ptr<Muscle> make_rod(World& world, const Settings& settings, const Attachment& from,
                                 const Attachment& to, double activation) {
  return std::make_unique<Rod>(world, settings, from, to, activation);
}

}  // namespace wriggle::muscle
