// The world as a model sees it. Every rigid body is a link of a tree. The world owns what is added
// to it, steps it, alone or in lanes, and saves it in snapshots.
#pragma once

#include <wriggle/model.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wriggle {

// In <wriggle/mechanism.h>.
struct Actuator;
struct ActuatorHandle;
struct ContactRules;
struct Length;
struct Limit;
struct Loop;
struct Medium;
struct Softness;

/// One degree of freedom: radians and N·m where it turns, metres and newtons where it slides.
/// A model may change the settings at any time.
struct Axis {
  /// A motor. Its force is `force + stiffness · (set point − angle) + damping · (speed − rate)`,
  /// within `max_force`, and the set point moves toward `target` at up to `max_speed`.
  struct Drive {
    /// The others act once in each step of the scene. It is chosen while the model builds.
    enum class Law {
      plain,
      tracking,  ///< `speed` is that of the set point, so damping does not hold the joint back.
      rolling,   ///< The set point rolls on at `speed`, and no further ahead than saturates it.
      exact,     ///< The joint has the rate `speed`, whatever force that takes.
    };

    double target = 0;
    double speed = 0;
    double force = 0;
    double stiffness = 0;
    double damping = 0;
    double max_force = unlimited;
    double max_speed = unlimited;
    double max_acceleration = unlimited;  ///< Of a rolling set point.
    Law law = Law::plain;
    /// As in a DC motor, `max_force` along the motion falls in a line, to 0 at this rate.
    double no_load_speed = unlimited;
  };
  struct Spring {
    double stiffness = 0;
    double damping = 0;
    double rest = 0;
  };

  // Settings. Drives and springs are implicit, so they are stable at any stiffness.
  Drive drive{};
  Spring spring{};
  Range limits{};

  // Readings, which the world keeps.
  double angle = 0;
  double rate = 0;
  double load = 0;       ///< The drive's force in the last step.
  double work = 0;       ///< J that the drive has spent.
  double set_point = 0;  ///< This and the next are state, which a model may also write.
  double set_speed = 0;

  // More settings.
  double armature = 0;      ///< kg·m² or kg: the inertia of a rotor behind its gears.
  double dry_friction = 0;  ///< The force that it takes to move the joint at all.
};

/// Mass properties, where they are not those of the parts at an even density.
struct Inertia {
  Pose link_from_centre{};  ///< The centre of mass and the principal axes.
  Vec3 moments{};           ///< kg·m²
};

/// A body that models can push. Forces act for the current step.
class Link : public Body {
 public:
  /// Of the joint to the parent: one for a hinge or slider, the link's x, y and z for a ball.
  [[nodiscard]] virtual std::span<Axis> axes() = 0;

  [[nodiscard]] virtual Vec3 centre_of_mass() const = 0;
  [[nodiscard]] virtual Inertia own_inertia() const = 0;

  /// N; the sum of the normal forces of the last step's contacts.
  [[nodiscard]] virtual double touch() const = 0;

  virtual void set_surface(const Surface& surface) = 0;
  virtual void apply_force(const Vec3& force, const Vec3& point) = 0;
  virtual void apply_torque(const Vec3& torque) = 0;

  /// Sets the motion of a tree's root, at its centre of mass, unless that root is fixed.
  virtual void set_velocity(const Vec3& velocity, const Vec3& spin) = 0;
};

struct JointPlan {
  enum class Kind { hinge, slider, ball, fixed };

  Kind kind = Kind::hinge;
  Vec3 anchor{};       ///< In the tree's frame.
  Vec3 axis{0, 0, 1};  ///< In the tree's frame.
  double angle = 0;    ///< Where a hinge or slider starts. Links are described at angle 0.
  Vec3 turn{};         ///< Where a ball starts: a rotation vector along its link's axes.
  Vec3 rates{};        ///< Of each of its axes, at the start.
};

struct LinkPlan {
  std::string name{};
  Pose tree_from_link{};
  std::vector<Part> parts{};
  double mass = 0;  ///< kg
  std::optional<Inertia> inertia{};
  Surface surface{};
  int parent = -1;  ///< An earlier link; -1 only for the first.
  JointPlan joint{};
  std::vector<Part> looks{};  ///< Drawn in place of `parts`, if there are any.
};

struct TreePlan {
  enum class Root {
    free,
    fixed,
    planar,   ///< Stays in its horizontal plane. Its hinges must be vertical.
    guided,   ///< A single link that keeps whatever velocity it is set to.
    sliding,  ///< Stays in its horizontal plane, and never turns.
  };

  Root root = Root::free;
  Placement placement{};
  std::vector<LinkPlan> links{};
  bool self_collision = false;  ///< Never between links that are joined or start in contact.
  bool meets_scenery = true;    ///< If not, it touches only what it can push.
};

/// A constraint for one step on how fast point `a` moves from point `b` along `direction`. The
/// solver finds the force on `a`, within `force`, for which `speed = target − compliance · force`.
struct Row {
  Link* a = nullptr;
  Vec3 point_a{};
  Link* b = nullptr;  ///< Null for the world itself.
  Vec3 point_b{};
  Vec3 direction{};       ///< A unit vector.
  double target = 0;      ///< m/s
  double compliance = 0;  ///< m/(N·s); 0 is rigid
  Range force{};          ///< N
  /// Holds the first guess and receives the force found. It is state: list it in `Model::state`.
  double* result = nullptr;
  bool touches = false;  ///< The result counts as a contact's normal force, for `Link::touch`.
};

class World : public SceneView {
 public:
  /// Gears between two hinges or sliders: `follower = gain · leader + offset`. Load passes both
  /// ways.
  struct Coupling {
    Link* follower = nullptr;
    Link* leader = nullptr;
    double gain = 1;
    double offset = 0;
  };

  /// A point of a link.
  struct Anchor {
    Link* link = nullptr;
    Vec3 point{};  ///< In the link's own frame.
  };

  /// A cable or a rod, straight from each anchor to the next. Its rest length moves toward `target`
  /// at up to `max_speed`.
  struct Tendon {
    std::vector<Anchor> path{};

    // Settings.
    double target = automatic;  ///< m; by default the length that it starts with.
    double max_speed = unlimited;
    double stiffness = unlimited;  ///< N/m
    double damping = 0;            ///< N·s/m
    Range force{0, unlimited};     ///< N of tension. A rod also pushes.

    // State, which the world keeps and a model may also write.
    double rest_length = 0;
    double tension = 0;
    double work = 0;  ///< J spent on changing the rest length.
  };

  /// Friction at a link's centre, along and across it, with a level ground that it need not touch.
  struct GroundFriction {
    Link* link = nullptr;
    bool viscous = false;      ///< In N·s/m. Coulomb's coefficients multiply the link's weight.
    bool needs_touch = false;  ///< It acts only while the link touches something.

    // Settings.
    DirectionalFriction coefficients{};
    Vec3 slope{};  ///< The ground's gradient, which is added to Coulomb's coefficients.
  };

  /// Lifts and drags each part of each link below its level. There is no added mass and no wake.
  struct Fluid {
    double level = unlimited;  ///< m
    double density = 1000;     ///< kg/m³
    double viscosity = 1e-3;   ///< Pa·s
    Vec3 flow{};               ///< m/s
  };

  /// A reading that the world takes itself, so that lanes can take it for all candidates at once.
  struct Sensor {
    enum class Kind {
      angle,  ///< This and the next two are of the link's joint.
      rate,
      load,
      touch,
      position,      ///< In the world.
      orientation,   ///< Roll, pitch and yaw: turns about the world's x, y and z, in that order.
      spin,          ///< In the link's axes.
      acceleration,  ///< In the link's axes, over a step of the scene. At rest it is 1 g upward.
      velocity,      ///< In the link's axes.
    };

    Kind kind = Kind::angle;
    const Link* link = nullptr;
    int axis = 0;
    Vec3 point{};  ///< In the link's own frame.
  };

  /// While a model builds: adds a tree and returns its links, in the plan's order. Throws
  /// std::invalid_argument for a plan that cannot move as described.
  virtual std::vector<Link*> add(const TreePlan& plan) = 0;

  /// While a model builds: lets two links pass through each other.
  virtual void ignore_contacts(const Link& a, const Link& b) = 0;

  /// Within `Model::step`: adds a constraint to this step.
  virtual void add(const Row& row) = 0;

  /// The links of all models.
  [[nodiscard]] virtual std::span<Link* const> links() = 0;

  /// `world.refine`. The step is already divided by it.
  [[nodiscard]] virtual int refinement() const = 0;

  // The rest is for a model that builds. A reference that is returned is to the world's own copy,
  // whose settings may be changed at any time.

  virtual void couple(const Coupling& coupling) = 0;
  /// Holds two points together, as a ball joint would. Two such make a hinge.
  virtual void close_loop(const Anchor& a, const Anchor& b) = 0;
  virtual Tendon& add_tendon(const Tendon& tendon) = 0;
  virtual GroundFriction& add_ground_friction(const GroundFriction& friction) = 0;
  virtual Fluid& add_fluid(const Fluid& fluid) = 0;
  virtual void add_loop(const Loop& loop) = 0;
  virtual void add_limit(const Limit& limit) = 0;
  virtual ActuatorHandle add_actuator(const Actuator& actuator) = 0;
  virtual void add_medium(const Medium& medium) = 0;
  /// Lets the limits of a link's joint give way.
  virtual void soften_limits(const Link& link, const Softness& softness) = 0;
  /// For the parts of the trees that are added next.
  virtual void set_contact_rules(const ContactRules& rules) = 0;

  /// For `Site::sensor` or `Site::metric`.
  [[nodiscard]] virtual Site::Reading sense(const Sensor& sensor) = 0;
  [[nodiscard]] virtual Site::Reading sense_length(const Length& length) = 0;
  [[nodiscard]] virtual Site::Reading sense_tension(const Tendon& tendon) = 0;

  /// Keeps `setting = gain · actuator + offset`. The setting is a drive's target, speed or force,
  /// or a tendon's target. An actuator that is such a setting itself needs no transmission.
  virtual void transmit(const double& actuator, double& setting, double gain, double offset) = 0;
};

}  // namespace wriggle
