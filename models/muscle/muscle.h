// The artificial muscles of Glette and Hovin, behind one interface.
#pragma once

#include <wriggle/world.h>

#include <memory>

namespace wriggle::muscle {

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
  double mass = 0.06;
  double reference_pressure = 8000;
  Range pressure{1, 2.5};
  double along = 5e4;
  double hoop = 1200;
  double cloth_damping = 600;
  bool collide = false;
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

class Muscle {
 public:
  /// It is as long as its ends are apart now, at the `activation` that it starts with.
  static std::unique_ptr<Muscle> make(World& world, const Settings& settings,
                                      const Attachment& from, const Attachment& to,
                                      double activation);

  Muscle(const Muscle&) = delete;
  Muscle& operator=(const Muscle&) = delete;
  virtual ~Muscle() = default;

  /// As `Model::act`. The activation moves toward `command`, from 0 to 1, evenly over the period:
  /// in jerks, a hard muscle would shake the more the finer the step.
  void act(double command, double period);
  void step(double dt);

  /// Its fields' names begin with `name`.
  virtual void state(State& state, const std::string& name);
  virtual void account(Totals& totals) const { totals.work += work_; }
  virtual void draw(Drawing& drawing) const = 0;

  /// Adds its part to that of the model that it belongs to.
  void add_to(Ledger& ledger) const;

  [[nodiscard]] double length() const { return norm(to_.place() - from_.place()); }  ///< m
  [[nodiscard]] double tension() const { return tension_; }                          ///< N
  [[nodiscard]] virtual double elastic_energy() const { return 0; }                  ///< J
  [[nodiscard]] virtual double volume() const { return 0; }                          ///< m³
  [[nodiscard]] virtual double pressure() const { return 0; }                        ///< Pa

 protected:
  Muscle(World& world, const Settings& settings, const Attachment& from, const Attachment& to,
         double activation);

  /// `before` is the activation of the step before.
  virtual void pull(double before, double dt) = 0;

  /// Gives an end's link an impulse, and books what that takes from outside.
  void push(const Attachment& end, const Vec3& impulse, double dt);

  /// From pale when it is slack to red.
  [[nodiscard]] Colour colour() const;

  World& world_;
  const Settings& settings_;
  const Attachment from_;
  const Attachment to_;
  const double natural_;  ///< m
  Ledger ledger_{.impulse = Vec3{}};

  double rate_ = 0;  ///< 1/s, of the activation; set anew by each `act`.
  double activation_;
  double tension_ = 0;
  double work_ = 0;
};

/// A surface of revolution through rings of `around` vertices, closed by its first and last vertex.
Drawing::Skin closed_skin(std::vector<Vec3> vertices, int around, const Colour& colour);

}  // namespace wriggle::muscle
