// What some built-in models offer the built-in planners that only simulate, to make them faster.
// These are private, and the planners work on any model without them.
#pragma once

#include <wriggle/lanes.h>
#include <wriggle/parameters.h>

#include <memory>
#include <span>
#include <vector>

namespace wriggle {

/// A body that knows which ways of moving are worth trying.
class Supple {
 public:
  /// The ball that the effector cannot leave.
  struct Reach {
    Vec3 centre{};
    double radius = unlimited;  ///< m
  };

  virtual ~Supple() = default;

  /// Patterns of commands, each with a value of up to ±1 for each actuator, that together span the
  /// body's smooth motions.
  [[nodiscard]] virtual Parameters::Rows synergies() const = 0;

  /// Points of the body as it is now, always the same ones in the same order.
  [[nodiscard]] virtual std::vector<Vec3> outline() const = 0;

  [[nodiscard]] virtual Reach reach() const { return {}; }
};

/// `lane_count` copies of a model under way, each of which obeys its own commands.
class Fork {
 public:
  using Saved = std::shared_ptr<const void>;

  virtual ~Fork() = default;

  [[nodiscard]] virtual Saved save(std::size_t lane) const = 0;
  /// Makes every lane go on from there.
  virtual void restore(const Saved& saved) = 0;

  /// One step of the scene, with a command for each actuator.
  virtual void step(std::span<const Lanes> commands) = 0;

  /// The point that a goal means by default. It is not finite in a lane that has diverged.
  [[nodiscard]] virtual Vec3 effector(std::size_t lane) const = 0;
  /// As `Supple::outline`.
  [[nodiscard]] virtual std::vector<Vec3> outline(std::size_t lane) const = 0;

  /// The worst that the body has been through. Above 1, its model is less to be trusted.
  [[nodiscard]] virtual double strain(std::size_t /*lane*/) const { return 0; }
};

/// A model with lanes of its own, or the host's `ForwardModel` for any scene that has lanes.
class Forkable {
 public:
  virtual ~Forkable() = default;

  /// Copies of the model as it is now, for steps of `period` seconds. They must not outlive it.
  /// Null if it could meet something that they would not know of. Ask a model only if the
  /// scene is `ForwardModel::undisturbed`.
  [[nodiscard]] virtual std::unique_ptr<Fork> fork(double period) const = 0;
};

/// A model's own lanes, which can start again and again from how it is now.
class Futures : public ModelLanes {
 public:
  virtual void restart() = 0;
};

class Predictable {
 public:
  virtual ~Predictable() = default;

  /// For refined steps of `dt`. They must not outlive the model, and meet only scenery. Null if the
  /// model hangs on something else.
  [[nodiscard]] virtual std::unique_ptr<Futures> futures(double dt) const = 0;
};

}  // namespace wriggle
