// What every body of links and joints has, however it is described: drives, their channels, and
// sensors. A family differs only in how it writes its trees.
#pragma once

#include "models/parts/sensors.h"

namespace wriggle {

/// What an actuator commands.
enum class Drive { position, velocity, torque, none };

/// The key `drive`. Returns whether the scene gives it.
bool declare_drive(Parameters& parameters, Drive& drive, std::string_view help);

/// Of `servo`'s gains, those that this kind of drive uses.
[[nodiscard]] Axis::Drive gains_for(Drive drive, Axis::Drive servo);

class ArticulatedModel : public Model {
 public:
  void draw(Drawing& drawing) const override { sensors_.draw(drawing); }
  [[nodiscard]] bool declarative() const override { return true; }

  /// One degree of freedom.
  struct Joint {
    std::string name;
    Link* link;
    int index = 0;  ///< Among the link's axes.
    bool slides = false;

    [[nodiscard]] Axis& axis() const { return link->axes()[index]; }
  };

  /// `angle.NAME`, `rate.NAME` and `load.NAME`.
  static void add_joint_sensors(Site& site, const Joint& joint);

  /// `target.NAME`. Its range is that of the joint's limits, `max_speed` or `max_force` now.
  static void add_actuator(Site& site, const Joint& joint, Drive drive);

 protected:
  /// The key `sensors`.
  void declare_sensors(Parameters& parameters) { sensors_.declare(parameters); }

  /// Puts them on `links`, by those links' names.
  void mount_sensors(Site& site, std::span<Link* const> links);
  void mount_sensors(Site& site, const LinkSensors::Lookup& lookup) {
    sensors_.build(site, lookup);
  }

  /// `touch.NAME`.
  static void add_touch_sensor(Site& site, const std::string& name, const Link& link,
                               const std::string& help);

  /// `tip_x`, `tip_y` and `tip_z`, at the link's origin.
  static void add_tip_metrics(Site& site, const Link& link, const std::string& help);

 private:
  LinkSensors sensors_;
};

}  // namespace wriggle
