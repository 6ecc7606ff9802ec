#pragma once

#include <vector>

#include "models/snake/snake.h"

namespace wriggle {

/// A snake in three dimensions, which rests on what it touches. Each joint yaws and pitches.
class ContactSnake final : public Snake {
 public:
  ContactSnake() : Snake(settings_) {}

  void declare(Parameters& parameters) override;
  void build(Site& site) override;
  void changed() override;

 private:
  enum class Pitch { passive, driven };

  [[nodiscard]] TreePlan plan(const Placement& placement) const;

  SnakeSettings settings_;
  Pitch pitch_ = Pitch::passive;
  Axis::Spring spring_{.stiffness = 1, .damping = 0.1};
  bool self_collision_ = true;
  std::vector<Joint> pitches_;
};

}  // namespace wriggle
