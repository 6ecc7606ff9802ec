// Sensors that a scene can put on any link of a model.
#pragma once

#include <wriggle/world.h>

#include <deque>
#include <functional>
#include <string>
#include <vector>

namespace wriggle {

/// The channels `QUANTITY.NAME` of a sensor on a link: its touch, or one for each axis.
void add_link_channels(Site& site, const std::string& name, World::Sensor sensor);

class LinkSensors {
 public:
  /// One of the links that a sensor's `link` stands for.
  struct Mount {
    const Link* link;
    std::string suffix{};   ///< Added to the sensor's name.
    bool mirrored = false;  ///< The sensor's y is reversed.
  };
  /// Throws `InvalidParameter` at `key` if there is no such link.
  using Lookup = std::function<std::vector<Mount>(const std::string& link, const std::string& key)>;

  void declare(Parameters& parameters);
  void build(Site& site, const Lookup& lookup);
  void draw(Drawing& drawing) const;

 private:
  enum class Type { orientation, spin, acceleration, position, touch, range, bearing, velocity };

  struct Settings {
    std::string name;
    Type type = Type::orientation;
    std::string link;
    Vec3 position;
    Vec3 direction{1, 0, 0};
    double reach = 5;
    std::string target;

    void declare(Parameters& parameters);
  };

  struct Sensor {
    const Settings* settings;
    const Link* link;
    Vec3 position;
    Vec3 direction;

    [[nodiscard]] Vec3 point() const { return link->pose() * position; }
    [[nodiscard]] Vec3 in_link(const Vec3& vector) const {
      return inverse(link->pose().orientation) * vector;
    }
  };

  void add_channels(Site& site, const std::string& name, const Sensor& sensor) const;
  [[nodiscard]] Vec3 ray_end(const Sensor& sensor) const;
  [[nodiscard]] Vec3 to_target(const Sensor& sensor) const;

  std::vector<Settings> settings_;
  std::deque<Sensor> sensors_;
  const SceneView* scene_ = nullptr;
};

}  // namespace wriggle
