// The only header that a controller needs.
#pragma once

#include <wriggle/c_code.h>
#include <wriggle/lanes.h>
#include <wriggle/plugin.h>
#include <wriggle/scene_view.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

/// The channels that a controller is connected to.
class Wiring {
 public:
  virtual ~Wiring() = default;

  /// In the order of `Tick::actuators`.
  [[nodiscard]] virtual std::span<const Channel> actuators() const = 0;

  /// Seconds from tick to tick.
  [[nodiscard]] virtual double period() const = 0;

  /// Subscribes to the channels that match `pattern` (`*` stands for any text) and returns their
  /// places in `Tick::sensors`. A pattern is tried on the controller's own model ("angle.*"), then
  /// on the whole scene ("ball.x"). If nothing matches, the scene is refused at the key
  /// `parameter`.
  virtual std::vector<std::size_t> sense(std::string_view pattern, std::string_view parameter) = 0;

  /// Offers a value of the controller's own to measures and logs, as a channel of its model. The
  /// value is state: list it.
  virtual void signal(Channel channel, const double& value) = 0;

  /// The bodies of the scene, which outlive the controller. In a model's own lanes, one that looks
  /// at them while it runs sees nothing move.
  [[nodiscard]] virtual const SceneView& scene() const = 0;

  /// Names two of the controller's lists. Unless the scene gives them, a search for any of its
  /// genes sets them to the mean and the deviation of each of `Tick::sensors`, as seen so far.
  virtual void learn_statistics(std::string_view /*mean*/, std::string_view /*deviation*/) {}
};

struct Tick {
  double time;  ///< s
  double dt;    ///< s, until the next tick
  std::span<const double> sensors;
  std::span<double> actuators;  ///< They hold what the controller wrote last.
  Random& random;               ///< This controller's own stream; the host saves it.
};

/// With these, a lane whose rollout has ended can take over one that goes on.
class RefillableLanes : public ControllerLanes {
 public:
  /// Copies one lane's parameters and state. `from` is of the same type, and may be this block.
  virtual void refill(std::size_t lane, const RefillableLanes& from, std::size_t from_lane) = 0;
};

/// Turns time and sensor values into actuator values, for any body.
class Controller : public Plugin {
 public:
  static constexpr Kind kind = Kind::controller;

  /// Ticks a second where the scene gives no `rate`. The world's own rate is the most there is.
  [[nodiscard]] virtual double default_rate() const { return unlimited; }

  /// Called once, after the parameters are read and the models built.
  virtual void start(Wiring& /*wiring*/) {}

  virtual void control(const Tick& tick) = 0;

  /// Shows its workings. `body` is the centre of mass of the model that it drives.
  virtual void draw(Drawing& /*drawing*/, const Vec3& /*body*/) const {}

  /// Optionally, SIMD code for `block`: `lane_count` started controllers of this type, which
  /// outlive the result. Without it the host calls `control` for each lane.
  [[nodiscard]] virtual std::unique_ptr<ControllerLanes> lanes(
      std::span<const Controller* const> /*block*/) const {
    return nullptr;
  }

  /// Optionally, the same controller in C. Asked after `start`, before the first tick.
  [[nodiscard]] virtual std::optional<CCode> c_code() const { return {}; }
};

}  // namespace wriggle
