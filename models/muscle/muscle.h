// The artificial muscles of Glette and Hovin, behind one interface.
#pragma once

#include <wriggle/world.h>

#include <memory>
#include <string>
#include <vector>

namespace wriggle::muscle {

/// s, of a cloth muscle's valve. Without one the cloth would ring with each tick.
inline constexpr double filling_time = 0.03;

struct Settings {
  enum class Type { distance, spring, cloth, stock_cloth };

  Type type = Type::spring;
  double speed = 8;

  // Of `distance` and `spring`.
  double contraction = 0.045;
  double max_force = 1000;
  double stiffness = 5e4;
  double damping = 150;

  // Of `cloth`.
  int rings = 6;
  int around = 32;
  double radius = 0.024;
  std::vector<double> profile;
  std::string file;
  double mass = 0.06;
  double reference_pressure = 8000;
  Range pressure{1, 2.5};
  double along = 5e4;
  double hoop = 1200;
  double cloth_damping = 600;
  bool collide = false;
  double friction = 0.5;
  int iterations = 50;

  /// The group `muscle`.
  void declare(Parameters& parameters);

  /// Whether it can only pull, and so needs an antagonist.
  [[nodiscard]] bool only_pulls() const { return type >= Type::cloth; }
};

/// A point of a link.
struct Attachment {
  Link* link = nullptr;
  Vec3 on_link{};

  [[nodiscard]] Vec3 place() const { return link->pose() * on_link; }
  [[nodiscard]] Vec3 velocity() const { return link->velocity_at(place()); }

  /// Whether a force moves it.
  [[nodiscard]] bool yields() const;
};

/// The activation that is wanted, from 0 to 1: `gain · actuator + offset`.
struct Command {
  const double* actuator;
  double gain = 1;
  double offset = 0;

  [[nodiscard]] double value() const { return gain * *actuator + offset; }
};

class Muscle {
 public:
  /// It is as long as its ends are apart now, at the activation that is commanded now.
  static std::unique_ptr<Muscle> make(World& world, const Settings& settings,
                                      const Attachment& from, const Attachment& to,
                                      const Command& command);

  Muscle(const Muscle&) = delete;
  Muscle& operator=(const Muscle&) = delete;
  virtual ~Muscle() = default;

  // As a model's own. A muscle that is a tendon of the world leaves them to that.
  [[nodiscard]] virtual bool declarative() const { return false; }
  virtual void act(double /*period*/) {}
  virtual void step(double /*dt*/) {}
  virtual void account(Totals& /*totals*/) const {}
  virtual void add_to(Ledger& /*ledger*/) const {}

  /// Its fields' names begin with `name`.
  virtual void state(State& state, const std::string& name) = 0;
  virtual void draw(Drawing& drawing) const = 0;

  [[nodiscard]] double length() const { return norm(to_.place() - from_.place()); }  ///< m
  [[nodiscard]] virtual Site::Reading tension() const = 0;                           ///< N
  [[nodiscard]] virtual double elastic_energy() const { return 0; }                  ///< J
  [[nodiscard]] virtual double volume() const { return 0; }                          ///< m³
  [[nodiscard]] virtual double pressure() const { return 0; }                        ///< Pa

 protected:
  Muscle(const Settings& settings, const Attachment& from, const Attachment& to,
         const Command& command)
      : settings_(settings), from_(from), to_(to), command_(command), natural_(length()) {}

  /// From pale when it is slack to red.
  [[nodiscard]] static Colour colour_at(double activation);

  const Settings& settings_;
  const Attachment from_;
  const Attachment to_;
  const Command command_;
  const double natural_;  ///< m
};

/// A muscle with a mass and a step of its own.
class SoftMuscle : public Muscle {
 public:
  /// The activation moves toward the command evenly over the period.
  void act(double period) final;
  void step(double dt) final;
  void account(Totals& totals) const override { totals.work += work_; }
  void add_to(Ledger& ledger) const override { add(ledger_, ledger); }
  void state(State& state, const std::string& name) override;
  [[nodiscard]] Site::Reading tension() const final {
    return [this] { return tension_; };
  }
  [[nodiscard]] double pressure() const override { return pressure_; }

 protected:
  SoftMuscle(World& world, const Settings& settings, const Attachment& from, const Attachment& to,
             const Command& command);

  virtual void pull(double /*dt*/) {}

  [[nodiscard]] double sought_pressure() const;
  /// It starts empty, and fills through a valve. Returns the pressure before.
  double fill(double dt);

  /// Gives an end's link an impulse, and books what that takes from outside.
  void push(const Attachment& end, const Vec3& impulse, double dt);

  void add(const Ledger& own, Ledger& to) const;
  [[nodiscard]] Colour colour() const { return colour_at(activation_); }

  World& world_;
  Ledger ledger_{.impulse = Vec3{}};

  double rate_ = 0;  ///< 1/s, of the activation; set anew by each `act`.
  double activation_;
  double pressure_ = 0;
  double tension_ = 0;
  double work_ = 0;
};

/// A surface of revolution through rings of `around` vertices, closed by its first and last vertex.
Drawing::Skin closed_skin(std::vector<Vec3> vertices, int around, const Colour& colour);

/// `distance` or `spring`: a row of the solver between the two ends, which has no mass.
std::unique_ptr<Muscle> make_rod(World& world, const Settings& settings, const Attachment& from,
                                 const Attachment& to, const Command& command);

/// A closed, pressurised soft body that is moved by its own kernel.
std::unique_ptr<Muscle> make_cloth(World& world, const Settings& settings, const Attachment& from,
                                   const Attachment& to, const Command& command);

/// What stands for a round cloth muscle in lanes.
std::unique_ptr<Muscle> make_reduced_cloth(World& world, const Settings& settings,
                                           const Attachment& from, const Attachment& to,
                                           const Command& command);

/// The same sack as Bullet itself would move it. Its pressure is not the gradient of any energy and
/// does not sum to zero, so it pushes against nothing. It is here to be compared with, and audited.
std::unique_ptr<Muscle> make_stock_cloth(World& world, const Settings& settings,
                                         const Attachment& from, const Attachment& to,
                                         const Command& command);

}  // namespace wriggle::muscle
