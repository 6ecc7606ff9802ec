// A model is anything physical in a scene. To add bodies, it includes <wriggle/world.h>.
#pragma once

#include <wriggle/lanes.h>
#include <wriggle/plugin.h>
#include <wriggle/scene_view.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace wriggle {

class World;

/// Where the scene puts a model.
struct Placement {
  Pose world_from_model{};
  Vec3 velocity{};     ///< m/s, in the world's frame
  bool rests = false;  ///< Once built, it will be moved up or down until it touches the ground.
};

/// The quantities that physics conserves, summed over a model.
struct Totals {
  double mass = 0;          ///< kg
  Vec3 moment{};            ///< kg·m; mass times the centre of mass
  Vec3 momentum{};          ///< kg·m/s
  Vec3 angular_momentum{};  ///< kg·m²/s, about the world's origin
  double energy = 0;        ///< J; kinetic, gravitational and elastic
  double work = 0;          ///< J spent by actuators so far; braking recovers none
};

/// For `audit`: what has happened since the start to a model that has a mass or an energy of its
/// own.
struct Ledger {
  /// N·s that its own mass has had from gravity, fluids and bodies that cannot be pushed. None if
  /// something holds it. What it trades with links is measured, and the rest is a ghost force.
  std::optional<Vec3> impulse{};
  double supplied = 0;           ///< J that it has had from bodies that are moved along a path.
  double thickness = unlimited;  ///< m; what the next two are judged against.
  double penetration = 0;        ///< m, at worst.
  double gap = 0;                ///< m that a fastening has opened, at worst.
  double volume_error = 0;       ///< As a fraction, at worst.
};

/// What a model is given while it builds itself. Only `world()` outlives the call.
class Site {
 public:
  using Reading = std::function<double()>;

  virtual ~Site() = default;

  [[nodiscard]] virtual World& world() = 0;
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual const Placement& placement() const = 0;

  /// Whether the scene gives this model a controller.
  [[nodiscard]] virtual bool controlled() const = 0;

  /// This model's own stream. A model that draws from it while running lists it as state.
  [[nodiscard]] virtual Random random() const = 0;

  /// Tells the user of something doubtful, once however often the scene is built.
  virtual void warn(const std::string& message) = 0;

  /// A value for controllers and measures. It is read on demand, so `read` must change nothing.
  virtual void sensor(Channel channel, Reading read) = 0;

  /// As a sensor, and reported at the end of each run.
  virtual void metric(Channel channel, Reading read) = 0;

  /// A value that controllers write, and that the host saves in snapshots.
  virtual void actuator(Channel channel, double& value) = 0;
};

/// Why a search cannot run in lanes.
struct Objection {
  std::string model{};      ///< The model that stands in the way; by default, the one asked.
  std::string parameter{};  ///< The key within it, if one is to blame.
  std::string reason{};
};

/// What lanes are made from: `lane_count` models of one type, read from their scenes but not built.
struct Block {
  std::span<const class Model* const> models;
  std::span<const Placement> placements;
  std::span<const Vec3> gravity;  ///< m/s²
  double dt;                      ///< s, of one refined step
};

/// What a model was made to run under.
struct Conditions {
  double rate;   ///< Steps a second.
  Vec3 gravity;  ///< m/s²
};

class Model : public Plugin {
 public:
  static constexpr Kind kind = Kind::model;

  /// Adds bodies to the world and names the channels. Called once, after the parameters are read.
  virtual void build(Site& site) = 0;

  /// Called after the controllers, `world.rate` times a second whatever `world.refine` is.
  virtual void act(double /*period*/) {}

  /// Called in each refined step, after contacts are found and before they are solved: the place
  /// for forces, rows and sub-steps.
  virtual void step(double /*dt*/) {}

  /// Adds what the world does not know of. Links and joints are already counted.
  virtual void account(Totals& /*totals*/) const {}

  /// With a ledger, its forces on links must be paid for from its `Totals`. Without one they come
  /// from outside, as a wind's would, and an audit takes them on trust.
  [[nodiscard]] virtual std::optional<Ledger> ledger() const { return {}; }

  /// Shows what bodies alone do not.
  virtual void draw(Drawing& /*drawing*/) const {}

  /// Whether it only stands there: it neither moves nor does anything in `act` or `step`.
  [[nodiscard]] virtual bool scenery() const { return false; }

  /// For a model with lanes of its own, which one made of links does not need. Asked of a built
  /// model, alone in its scene but for scenery. No objection promises `lanes`.
  [[nodiscard]] virtual std::optional<Objection> objection_to_lanes(
      const SceneView& /*scene*/) const {
    return Objection{.reason = "this type of model has no lanes"};
  }

  /// Asked of a built model, for a block whose structure (integers, choices, files) it shares.
  [[nodiscard]] virtual std::unique_ptr<ModelLanes> lanes(const Block& /*block*/) const {
    return nullptr;
  }

  /// Whether what it added to the world is all that moves it: `act` and `step` only keep metrics,
  /// and `account` adds nothing. Lanes are then faster, since they need not call it.
  [[nodiscard]] virtual bool declarative() const { return scenery(); }

  /// Asked before it is built. A scene that leaves out `world.rate` or `world.gravity` takes them
  /// from the first of its models that has any.
  [[nodiscard]] virtual std::optional<Conditions> conditions() const { return {}; }

  /// Called once after `build`, when `rest_on` has moved it to where it starts.
  virtual void placed() {}
};

}  // namespace wriggle
