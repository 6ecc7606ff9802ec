// A point that goes where it is told, and whose lanes go a fifth too far.
#include <wriggle/model.h>

#include "plugins/capabilities/forward.h"

namespace wriggle {
namespace {

class Overshooting final : public Fork {
 public:
  [[nodiscard]] Saved save(std::size_t lane) const override {
    return std::make_shared<const Vec3>(places_[lane]);
  }
  void restore(const Saved& saved) override {
    places_.fill(*static_cast<const Vec3*>(saved.get()));
  }
  void step(std::span<const Lanes> commands) override {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      places_[lane] = 1.2 * Vec3{commands[0][lane], commands[1][lane], commands[2][lane]};
    }
  }
  [[nodiscard]] Vec3 effector(std::size_t lane) const override { return places_[lane]; }
  [[nodiscard]] std::vector<Vec3> outline(std::size_t lane) const override {
    return {places_[lane]};
  }

 private:
  std::array<Vec3, lane_count> places_{};
};

class Biased final : public Model, public Forkable {
 public:
  void build(Site& site) override {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string letter(1, "xyz"[axis]);
      site.actuator({"target." + letter, "m", "", {-1, 1}}, place_[axis]);
      site.metric({"tip_" + letter, "m"}, [this, axis] { return place_[axis]; });
    }
  }
  [[nodiscard]] std::unique_ptr<Fork> fork(double /*period*/) const override {
    return std::make_unique<Overshooting>();
  }

 private:
  Vec3 place_;
};

}  // namespace
}  // namespace wriggle

WRIGGLE_PLUGIN(registry) { registry.add<wriggle::Biased>("biased", "For tests."); }
