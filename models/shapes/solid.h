#pragma once

#include <wriggle/world.h>

#include "models/parts/settings.h"

namespace wriggle {

/// One rigid shape: free if it has a mass, else fixed, or guided along a path by its controller.
class Solid : public Model {
 public:
  explicit Solid(Shape::Kind shape) : shape_(default_shape(shape)) {}

  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void changed() override { link_->set_surface(surface_); }
  void act(double period) override;
  void state(State& state) override;
  [[nodiscard]] bool scenery() const override { return !link_->info().moves; }
  [[nodiscard]] bool declarative() const override { return !guided_; }

 private:
  Shape shape_;
  std::string file_;
  double scale_ = 1;
  enum class Collision { exact, hull } collision_ = Collision::exact;
  double mass_ = 0;
  Vec3 spin_;
  Surface surface_;
  Paint paint_;
  bool painted_ = false;

  Link* link_ = nullptr;
  bool guided_ = false;
  Pose start_;
  Vec3 target_;
  double turn_ = 0;
  double lift_ = automatic;  ///< How far `rest_on` has raised it, known from the first step on.
};

}  // namespace wriggle
