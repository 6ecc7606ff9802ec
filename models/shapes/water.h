#pragma once

#include <wriggle/world.h>

namespace wriggle {

/// Still or flowing water below a level. It lifts and drags every link of every model, part by
/// part. There is no added mass, no lift from circulation and no wake.
class Water final : public Model {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void changed() override { *fluid_ = settings_; }
  [[nodiscard]] bool declarative() const override { return true; }
  void draw(Drawing& drawing) const override;

 private:
  World::Fluid settings_;
  World::Fluid* fluid_ = nullptr;
  Vec3 origin_;
};

}  // namespace wriggle
