#pragma once

namespace wriggle {

/// Watches the inside of a simulation's steps.
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  /// The model at that place in the scene has just taken its part of a refined step.
  virtual void stepped(int model, double dt) = 0;
};

}  // namespace wriggle
