#include "models/terrain/terrain.h"

#include "models/parts/settings.h"
#include "models/terrain/landscape.h"
#include "models/terrain/soil.h"

namespace wriggle::terrain {
namespace {

class Terrain final : public Model {
 public:
  void declare(Parameters& p) override {
    landscape_.declare(p);
    declare_surface(p, surface_);
    paint_.declare(p);
    soft_ = soil_settings_.declare(p);
  }

  void build(Site& site) override {
    Part ground = landscape_.build(site);
    ground.colour = paint_.colour();
    surface_.solid = !soft_;
    link_ = site.world().add(
        TreePlan{.root = TreePlan::Root::fixed,
                 .placement = site.placement(),
                 .links = {{.name = "body", .parts = {ground}, .surface = surface_}}})[0];
    if (soft_)
      soil_.emplace(soil_settings_, site.world(), *ground.shape.field,
                    link_->pose() * ground.body_from_part);
  }

  void changed() override { link_->set_surface(surface_); }
  [[nodiscard]] bool scenery() const override { return !soft_; }

  void step(double dt) override {
    if (soil_) soil_->step(dt);
  }
  void state(State& state) override {
    if (soil_) soil_->state(state);
  }
  void draw(Drawing& drawing) const override {
    if (soil_) soil_->draw(paint_.colour(), drawing);
  }

 private:
  Landscape landscape_;
  Surface surface_{.friction = 1};
  Paint paint_{{0.8, 0.69, 0.56}};
  SoilSettings soil_settings_;
  bool soft_ = false;
  Link* link_ = nullptr;
  std::optional<DeformableSoil> soil_;
};

}  // namespace

void add_terrain(Registry& registry) {
  registry.add<Terrain>("terrain",
                        "Firm ground or soil, from an elevation file, or generated from a seed. It "
                        "is centred on `position`; "
                        "a file's columns run to +x and its first row is at +y.");
}

}  // namespace wriggle::terrain
