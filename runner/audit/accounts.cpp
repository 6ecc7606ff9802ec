#include "runner/audit/accounts.h"

#include <fmt/format.h>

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

/// Tolerances are meant for bodies of 5 cm to 2 m, and grow or shrink with others.
double length_scale(double size) { return size > 0 ? size / std::clamp(size, 0.05, 2.0) : 1; }

/// Models are held to their own energy, together with only those that they have pushed on.
class Accountant final : public StepObserver {
 public:
  explicit Accountant(Simulation& simulation)
      : simulation_(simulation), world_(simulation.observe(this)) {
    world_.begin_audit();
    const std::vector<RigidAudit::Account>& rigid = world_.audit().accounts;
    for (const ModelEntry& model : simulation.scene().models) {
      Totals own;
      model.plugin->account(own);
      const RigidAudit::Account& account =
          *std::ranges::lower_bound(rigid, model.name, {}, &RigidAudit::Account::model);
      books_.push_back({&model, &account, model.plugin->ledger().has_value(), own.momentum});
      if (own.mass > 0 && !books_.back().kept) accounts_.unbooked.push_back(model.name);
      accounts_.length_scales.push_back(length_scale(account.size));
      update(books_.back());
      books_.back().least = books_.back().surplus;
    }
  }
  Accountant(const Accountant&) = delete;
  Accountant& operator=(const Accountant&) = delete;
  ~Accountant() override { simulation_.observe(nullptr); }

  void stepped(int model, double dt) override {
    Book& book = books_[model];
    if (book.model->plugin->declarative()) return;
    book.given += dt * world_.attribute_forces(book.model->name, !book.kept);
  }

  // Energy less all that was put in can only fall. An event may change what energy means.
  void sample() {
    const Scene& scene = simulation_.scene();
    const bool changed = std::ranges::any_of(scene.events, [&](const EventEntry& event) {
      return event.set && std::abs(scene.steps_in(event.at) + 1 - simulation_.steps()) <= 1;
    });
    gains_.assign(books_.size(), 0);
    for (Book& book : books_) {
      const double before = book.surplus;
      update(book);
      if (changed) book.least += book.surplus - before;
      gains_[book.rigid->group] += book.surplus - book.least;
    }
    for (Book& book : books_) {
      const double gain = gains_[book.rigid->group];
      if (gain < 0) book.least = book.surplus;
      if (!(gain <= book.gain))
        std::tie(book.gain, book.time) = std::pair(gain, simulation_.time());
    }
    if (simulation_.steps() == 1) accounts_.first_overlap = world_.audit().overlap;
    weigh_momentum();
  }

  Accounts close() {
    const RigidAudit& rigid = world_.audit();
    std::vector<double> limits(books_.size(), 1e-12);
    for (const Book& book : books_) {
      limits[book.rigid->group] +=
          energy_share * (book.put_in + book.rigid->liveliest + book.liveliest) +
          book.mass * (norm(world_.gravity()) * settling_height * length_scale(book.rigid->size) +
                       stray_speed * stray_speed);
    }
    accounts_.energy.unit = "J";
    for (const Book& book : books_) {
      keep_worse(accounts_.energy,
                 {book.gain, limits[book.rigid->group],
                  fmt::format("to {} by {:.3g} s", book.model->name, book.time), "J"});
    }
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
    const ModelEntry* model;
    const RigidAudit::Account* rigid;
    bool kept;  ///< Whether it has a ledger.
    Vec3 first_momentum;
    Vec3 given{};  ///< N·s, to links.
    Totals own{};
    double mass = 0;
    double put_in = 0;
    double liveliest = 0;  ///< Of its own mass.
    double surplus = 0;    ///< Its energy less what was put in.
    double least = 0;      ///< That, when its group's was lowest.
    double gain = 0;       ///< The most that its group's has risen, and when.
    double time = 0;
  };

  void update(Book& book) const {
    Totals all;
    world_.account(book.model->name, all);
    if (book.kept) book.model->plugin->account(book.own = {});
    if (book.own.mass > 0) {
      book.liveliest =
          std::max(book.liveliest, dot(book.own.momentum, book.own.momentum) / (2 * book.own.mass));
    }
    book.mass = all.mass + book.own.mass;
    book.put_in = all.work + book.own.work + book.rigid->supplied +
                  (book.kept ? book.model->plugin->ledger()->supplied : 0);
    book.surplus = all.energy + book.own.energy - book.put_in;
  }

  // A model's own mass gains what it takes from links, and what it says came from outside.
  void weigh_momentum() {
    std::vector<double> masses(books_.size(), 1e-9);
    double lightest = unlimited;
    for (const Book& book : books_) {
      masses[book.rigid->group] += book.mass;
      if (book.mass > 0) lightest = std::min(lightest, book.mass);
    }
    keep_worse(accounts_.momentum, {norm(world_.audit().stray_momentum), stray_speed * lightest,
                                    "the rigid bodies", "kg·m/s"});
    for (const Book& book : books_) {
      const std::optional<Vec3> impulse =
          book.kept ? book.model->plugin->ledger()->impulse : std::nullopt;
      if (!impulse) continue;
      const Vec3 stray = book.own.momentum - book.first_momentum + book.given - *impulse;
      keep_worse(accounts_.momentum, {norm(stray), stray_speed * masses[book.rigid->group],
                                      book.model->name, "kg·m/s"});
    }
  }

  Simulation& simulation_;
  Engine& world_;
  std::vector<Book> books_;
  Accounts accounts_;
  std::vector<double> gains_;  ///< For each group.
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
