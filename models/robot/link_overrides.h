// What a scene changes of the links in a robot's file.
#pragma once

#include <wriggle/world.h>

namespace wriggle::robot {

class LinkOverrides {
 public:
  /// The key `links`.
  void declare(Parameters& parameters);

  /// Changes the trees' links, and returns the friction that the scene gives each of them, or
  /// `automatic`. Throws InvalidParameter.
  std::vector<double> apply(std::span<TreePlan> trees) const;

 private:
  struct Settings {
    std::string name;
    double mass = automatic;
    double mass_scale = 1;
    double added_mass = 0;
    Vec3 centre;
    bool centred = false;
    Vec3 centre_shift;
    double friction = automatic;

    void declare(Parameters& parameters);
    void weigh(LinkPlan& link) const;
  };

  std::vector<Settings> patterns_;
};

}  // namespace wriggle::robot
