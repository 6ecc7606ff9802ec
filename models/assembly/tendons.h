// An assembly's cables.
#pragma once

#include <deque>

#include "models/assembly/layout.h"

namespace wriggle {

struct TendonSettings {
  enum class Command { position, force, none };

  struct Point {
    std::string link;
    Vec3 position;
    bool positioned = false;

    void declare(Parameters& parameters);
  };

  std::string name;
  std::vector<Point> path;
  Command drive = Command::position;
  double length = automatic;
  double pretension = 0;
  double stiffness = unlimited;
  double damping = 0;
  double max_force = unlimited;
  double max_speed = 1;
  Range limits;
  Paint paint{{0.85, 0.3, 0.2}};

  void declare(Parameters& parameters);
};

class Tendons {
 public:
  struct Built {
    const TendonSettings* settings;
    std::vector<World::Anchor> anchors{};
    double length = 0;               ///< m, at rest with nothing reeled in.
    World::Tendon* cable = nullptr;  ///< Null where a force is commanded.
    double reeled = 0;
  };

  /// The key `tendons`.
  void declare(Parameters& parameters);

  /// `links` are those of the layout. Throws InvalidParameter.
  void build(Site& site, const Layout& layout, std::span<Link* const> links);
  void changed();
  void draw(Drawing& drawing) const;

  std::deque<Built> all;

 private:
  static void add(Site& site, Built& built);

  std::vector<TendonSettings> settings_;
};

}  // namespace wriggle
