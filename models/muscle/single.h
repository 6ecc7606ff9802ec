// One muscle as a model of its own, between any two bodies of a scene.
#pragma once

#include "models/muscle/muscle.h"

namespace wriggle::muscle {

class Single final : public Model {
 public:
  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void act(double period) override { muscle_->act(period); }
  void step(double dt) override { muscle_->step(dt); }
  void state(State& state) override { muscle_->state(state, ""); }
  void account(Totals& totals) const override { muscle_->account(totals); }
  [[nodiscard]] std::optional<Ledger> ledger() const override;
  [[nodiscard]] bool declarative() const override { return muscle_ && muscle_->declarative(); }
  void draw(Drawing& drawing) const override { muscle_->draw(drawing); }

 private:
  Settings settings_;
  std::string from_;
  std::string to_;
  Vec3 from_point_;
  Vec3 to_point_;
  double command_ = 0;
  std::unique_ptr<Muscle> muscle_;
};

}  // namespace wriggle::muscle
