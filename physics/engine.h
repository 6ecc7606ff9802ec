// The world as the host sees it: what models may do, and stepping and snapshots besides.
#pragma once

#include <wriggle/world.h>

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace wriggle {

/// `either` is the native engine, unless a model holds Bullet objects of its own.
enum class EngineKind { native, bullet, either };

inline const char* name_of(EngineKind kind) {
  return kind == EngineKind::bullet ? "bullet" : "native";
}

inline EngineKind other_than(EngineKind kind) {
  return kind == EngineKind::bullet ? EngineKind::native : EngineKind::bullet;
}

/// For a sentence.
inline const char* in_words(EngineKind kind) {
  return kind == EngineKind::bullet ? "Bullet" : "the native engine";
}

struct WorldSettings {
  double rate = 240;  ///< Steps a second, before refinement.
  int refine = 1;
  int iterations = 30;
  Vec3 gravity{0, 0, -9.81};
  EngineKind engine = EngineKind::either;
  bool for_lanes = false;  ///< As in `stands_for_lanes`.

  [[nodiscard]] double dt() const { return 1 / (rate * refine); }
};

/// A contact as the last step left it.
struct Touch {
  Vec3 point;
  Vec3 force;  ///< N, on `a`.
  const Body* a;
  const Body* b;
};

/// How much there is of something that should not be.
struct Excess {
  double size = 0;
  double limit = 0.005;
  std::string where{};
  const char* unit = "m";

  [[nodiscard]] double share() const { return size / limit; }
};

/// m, by which something of that thickness and length may sink into another.
__attribute__((visibility("default"))) double tolerated_overlap(double thickness, double size);

/// The rigid bodies' part of an audit, since `Engine::begin_audit`.
struct RigidAudit {
  struct Account {
    std::string model;
    double size = 0;       ///< m across its largest body.
    double supplied = 0;   ///< J from guided bodies, and from forces and rows from outside.
    double liveliest = 0;  ///< J; the most kinetic and elastic energy at any time.
    int group = 0;         ///< The first of the models that have passed energy among themselves.
  };

  std::vector<Account> accounts{};  ///< For each model, in the order of their names.
  Vec3 stray_momentum{};  ///< kg·m/s of floating trees that no force, row or contact gave them.
  Excess overlap{};
  Excess gap{};  ///< Of a joint past its stop, or of a fastening that has opened.
};

/// The numbers of a model's sensors, named as its channels are.
struct MassSensors {
  std::array<int, 3> centre{-1, -1, -1};
  int distance = -1;
  int advance = -1;
  int speed = -1;
  int work = -1;
};

/// A pressurised sack of fibres that stays round, as a cloth muscle is in lanes.
struct Sack {
  std::array<World::Anchor, 2> poles{};
  std::vector<double> radii{};  ///< m, of each ring at rest, from pole to pole.
  int around = 0;               ///< Nodes in a ring.
  double mass = 0;
  double along = 0, hoop = 0;  ///< N/m, of one fibre.
  double stiffness = 0;        ///< N/m, of all fibres from pole to pole.
  double viscosity = 0;        ///< N·s/m, between the poles.
  double damping = 0;          ///< 1/s, of its nodes against the poles.
  double axial_damping = 0;    ///< 1/s, which is added to that along the axis.
  Range pressure{};            ///< Pa, from slack to fully active.
  double filling_time = 0;     ///< s
  double speed = 0;            ///< 1/s, at which its activation follows the command.

  double command = 0;  ///< A setting, from 0 to 1.

  // Readings, which the world keeps.
  Site::Reading tension{};
  double volume = 0, present_pressure = 0, energy = 0;
};

/// `scale · (reading − origin)`
struct Summand {
  Site::Reading reading;
  double scale = 1;
  double origin = 0;
};

/// One step is `collide`, the models' own `step`, then `advance`.
class Engine : public World {
 public:
  /// Names the model whose trees are added next.
  virtual void begin_model(const std::string& name) = 0;

  /// Moves a model up or down until it just touches `ground`. False if it is not above it.
  virtual bool rest(std::string_view model, std::string_view ground) = 0;

  [[nodiscard]] virtual bool has_soft_body(std::string_view model) const = 0;

  /// Takes in what that model has put into Bullet itself. Throws std::invalid_argument if the
  /// engine cannot step it.
  virtual void end_model() = 0;

  /// Never `either`.
  [[nodiscard]] virtual EngineKind kind() const = 0;
  /// Whether models hold Bullet objects, so that the native engine could not run this world.
  [[nodiscard]] virtual bool needs_bullet() const = 0;
  /// Shows those of them that are not links.
  virtual void draw(Drawing& drawing) const = 0;

  /// Runs a part of a model's step that the engine calls itself.
  using Errand = std::function<void()>;
  std::function<void(const std::string& model, const Errand&)> on_behalf =
      [](const std::string& /*model*/, const Errand& errand) { errand(); };

  virtual void set_gravity(const Vec3& gravity) = 0;
  virtual void collide() = 0;
  virtual void advance() = 0;

  /// The model whose motion is no longer finite, if any. The world cannot be stepped after that.
  [[nodiscard]] virtual std::optional<std::string> diverged() const = 0;

  virtual void account(std::string_view model, Totals& totals) const = 0;
  [[nodiscard]] virtual std::vector<Touch> touches() const = 0;
  /// The deepest overlap now of a body that passes through scenery, with that scenery.
  [[nodiscard]] virtual Excess intrusion() = 0;
  virtual void state(State& state) = 0;
  /// What the world keeps for one model's sensors and ground friction.
  virtual void state_of(std::string_view model, State& state) = 0;

  /// The number of the world's own sensor that a reading is, or -1.
  [[nodiscard]] virtual int sensor_behind(const Site::Reading& reading) const = 0;
  /// For a model that builds. The reference is to the world's own copy.
  virtual Sack& add_sack(const Sack& sack) = 0;
  /// Their sum, or with `none`, 1 unless that is positive. It is a sensor of the world's own if all
  /// their readings are, and are no sums.
  [[nodiscard]] virtual Site::Reading sense_sum(std::vector<Summand> summands, bool none) = 0;
  /// Adds sensors on the links and sacks of the model being built, which must have a mass.
  virtual MassSensors sense_mass(const Vec3& heading) = 0;

  /// From now on, `attribute_forces` has to follow each step in which a model may push.
  virtual void begin_audit() = 0;
  /// Says where the forces and rows since the last call came from, and returns those forces' sum.
  virtual Vec3 attribute_forces(std::string_view model, bool from_outside) = 0;
  [[nodiscard]] virtual const RigidAudit& audit() const = 0;
};

__attribute__((visibility("default"))) std::unique_ptr<Engine> make_engine(
    const WorldSettings& settings);

/// What a model plugin's fingerprint has to be.
__attribute__((visibility("default"))) Fingerprint engine_fingerprint();

}  // namespace wriggle
