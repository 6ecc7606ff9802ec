#include "models/terrain/terrain.h"

#include "models/parts/settings.h"
#include "models/terrain/landscape.h"

namespace wriggle::terrain {
namespace {

class Terrain final : public Model {
 public:
  void declare(Parameters& p) override {
    landscape_.declare(p);
    declare_surface(p, surface_);
    paint_.declare(p);
  }

  void build(Site& site) override {
    Part ground = landscape_.build(site);
    ground.colour = paint_.colour();
    link_ = site.world().add(
        TreePlan{.root = TreePlan::Root::fixed,
                 .placement = site.placement(),
                 .links = {{.name = "body", .parts = {ground}, .surface = surface_}}})[0];
  }

  void changed() override { link_->set_surface(surface_); }
  [[nodiscard]] bool scenery() const override { return true; }

 private:
  Landscape landscape_;
  Surface surface_{.friction = 1};
  Paint paint_{{0.8, 0.69, 0.56}};
  Link* link_ = nullptr;
};

}  // namespace

void add_terrain(Registry& registry) {
  registry.add<Terrain>(
      "terrain",
      "Firm ground from an elevation file, or generated from a seed. It is centred on `position`; "
      "a file's columns run to +x and its first row is at +y.");
}

}  // namespace wriggle::terrain
