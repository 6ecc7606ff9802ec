// For a controller that tries commands on the scene's own physics before it sends any.
#pragma once

#include <wriggle/controller.h>

#include <functional>

namespace wriggle {

/// Futures of the scene, as seen from one controller. The model's other controllers go on in them.
/// They have no noise or delay.
class Predictor {
 public:
  /// Called for each tick from 0, which is now, to the last. It reads what is watched, and writes
  /// the controller's actuators for the time until the next. A future that has diverged reads NaN.
  /// Several blocks may be called at once, from other threads.
  using Steering = std::function<void(std::size_t block, int tick, std::span<const Lanes> watched,
                                      std::span<Lanes> actuators)>;

  virtual ~Predictor() = default;

  /// Within `connect`: returns the place among what is watched of a formula over channels and
  /// variables. A name is tried on the controller's own model ("angle.knee"), then on the whole
  /// scene ("ball.x"). Throws InvalidParameter at the key `parameter`.
  virtual std::size_t watch(const std::string& formula, const std::string& parameter) = 0;

  /// Patterns of the controller's actuators, up to ±1, that span the body's smooth motions. Most
  /// bodies have none.
  [[nodiscard]] virtual Parameters::Rows synergies() const = 0;

  /// Within `Controller::control`: runs `blocks` times `lane_count` futures from the present state,
  /// each for so many of the controller's ticks. No result depends on the number of threads.
  virtual void predict(std::size_t blocks, int ticks, const Steering& steering) = 0;
};

/// A `Controller` that is also this is given a predictor, which outlives it.
class Predictive {
 public:
  virtual ~Predictive() = default;

  /// Called once, after `Controller::start`.
  virtual void connect(Predictor& predictor) = 0;
};

}  // namespace wriggle
