#include "runner/audit/accounts.h"

#include <fmt/core.h>

#include <algorithm>

namespace wriggle {
namespace {

/// The part of all the energy in play that may appear from nowhere. An integrator of the first
/// order is off by a few percent within each swing, and gives it back.
constexpr double energy_share = 0.1;

/// m. Bodies rise by this much as contacts settle, which is no gain of energy to speak of.
constexpr double settling_height = 1e-3;

/// m/s. A body whose stray momentum would move it more slowly stays put for any practical purpose.
constexpr double stray_speed = 1e-3;

constexpr double tolerated_volume_error = 0.05;

void keep_worse(Excess& worst, const Excess& other) {
  if (!(other.share() <= worst.share())) worst = other;
}

class Accountant final : public StepObserver {
 public:
  explicit Accountant(Simulation& simulation)
      : simulation_(simulation), world_(simulation.observe(this)) {
    for (const ModelEntry& model : simulation.scene().models) {
      Totals own;
      model.plugin->account(own);
      books_.push_back({model.plugin->ledger().has_value(), own.momentum});
      if (own.mass > 0 && !books_.back().kept) accounts_.unbooked.push_back(model.name);
    }
    world_.begin_audit();
    least_ = last_ = surplus();
  }
  Accountant(const Accountant&) = delete;
  Accountant& operator=(const Accountant&) = delete;
  ~Accountant() override { simulation_.observe(nullptr); }

  void stepped(int model, double dt) override {
    books_[model].given += dt * world_.attribute_forces(!books_[model].kept);
  }

  // Energy less all that was put in can only fall. An event may change what energy means.
  void sample() {
    const Scene& scene = simulation_.scene();
    const double now = surplus();
    if (std::ranges::any_of(scene.events, [&](const EventEntry& event) {
          return event.set && std::abs(scene.steps_in(event.at) + 1 - simulation_.steps()) <= 1;
        })) {
      least_ += now - last_;
    }
    last_ = now;
    least_ = std::min(least_, now);
    if (!(now - least_ <= accounts_.energy.size)) {
      accounts_.energy.size = now - least_;
      accounts_.energy.where = fmt::format("by {:.3g} s", simulation_.time());
    }
    weigh_momentum();
  }

  Accounts close() {
    const RigidAudit& rigid = world_.audit();
    accounts_.energy.unit = "J";
    accounts_.energy.limit = energy_share * (put_in_ + rigid.liveliest + liveliest_) +
                             mass_ * norm(world_.gravity()) * settling_height + 1e-9;
    accounts_.overlap = rigid.overlap;
    accounts_.gap = rigid.gap;
    accounts_.volume = {0, tolerated_volume_error, {}, ""};
    for (const ModelEntry& model : simulation_.scene().models) {
      const std::optional<Ledger> ledger = model.plugin->ledger();
      if (!ledger) continue;
      const double limit = tolerated_overlap(ledger->thickness, ledger->thickness);
      keep_worse(accounts_.overlap, {ledger->penetration, limit, model.name + " and what it met"});
      keep_worse(accounts_.gap, {ledger->gap, limit, "a fastening of " + model.name});
      keep_worse(accounts_.volume, {ledger->volume_error, tolerated_volume_error, model.name, ""});
    }
    return accounts_;
  }

 private:
  struct Book {
    bool kept;
    Vec3 first_momentum;
    Vec3 given{};  ///< N·s, to links.
    Totals own{};
  };

  double surplus() {
    Totals all;
    double supplied = world_.audit().supplied;
    for (std::size_t i = 0; const ModelEntry& model : simulation_.scene().models) {
      Book& book = books_[i++];
      world_.account(model.name, all);
      if (!book.kept) continue;
      model.plugin->account(book.own = {});
      all.mass += book.own.mass;
      all.energy += book.own.energy;
      all.work += book.own.work;
      supplied += model.plugin->ledger()->supplied;
      if (book.own.mass > 0) {
        liveliest_ =
            std::max(liveliest_, dot(book.own.momentum, book.own.momentum) / (2 * book.own.mass));
      }
    }
    mass_ = all.mass;
    put_in_ = all.work + supplied;
    return all.energy - put_in_;
  }

  // A model's own mass gains what it takes from links, and what it says came from outside.
  void weigh_momentum() {
    const double limit = stray_speed * mass_ + 1e-12;
    keep_worse(accounts_.momentum,
               {norm(world_.audit().stray_momentum), limit, "the rigid bodies", "kg·m/s"});
    for (std::size_t i = 0; const ModelEntry& model : simulation_.scene().models) {
      const Book& book = books_[i++];
      const std::optional<Vec3> impulse =
          book.kept ? model.plugin->ledger()->impulse : std::nullopt;
      if (!impulse) continue;
      const Vec3 stray = book.own.momentum - book.first_momentum + book.given - *impulse;
      keep_worse(accounts_.momentum, {norm(stray), limit, model.name, "kg·m/s"});
    }
  }

  Simulation& simulation_;
  Engine& world_;
  std::vector<Book> books_;
  Accounts accounts_;
  double mass_ = 0;
  double put_in_ = 0;
  double liveliest_ = 0;
  double least_ = 0;
  double last_ = 0;
};

}  // namespace

Accounts keep_accounts(Simulation& simulation, const std::function<void()>& sample) {
  Accountant accountant(simulation);
  while (!simulation.finished()) {
    simulation.step();
    accountant.sample();
    sample();
  }
  return accountant.close();
}

}  // namespace wriggle
