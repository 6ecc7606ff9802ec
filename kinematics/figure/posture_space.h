// A configuration space whose few coordinates stand for whole postures.
#pragma once

#include <wriggle/configuration_space.h>

#include "kinematics/figure/validity_checker.h"

namespace wriggle::figure {

class PostureSpace : public ConfigurationSpace {
 public:
  ValidityChecker validity;

  /// The posture, and any moving things. False if there is none. `state` has room.
  virtual bool state_of(View configuration, std::span<double> state) const = 0;

  /// Of a valid configuration.
  [[nodiscard]] Posture posture(View configuration) const;

  /// Keeps `clearance` from everything, or less where one of the ends has less.
  void keep_clear(double clearance, std::span<const std::vector<double>> ends);

  [[nodiscard]] std::span<const Coordinate> coordinates() const final { return coordinates_; }
  void check(View batch, std::span<bool> valid) final;
  [[nodiscard]] bool valid_in_steps(View from, View to, std::size_t steps) override;

  /// Cuts the edge into pieces so short that the joints move straight, and proves each one.
  [[nodiscard]] bool valid_throughout(View from, View to) final;
  [[nodiscard]] std::size_t checks() const final { return validity.checker.checks() + refused_; }

 protected:
  /// `piece` is the most that a weighted coordinate changes while the joints count as moving
  /// straight.
  PostureSpace(ValidityChecker judge, std::vector<Coordinate> coordinates, std::size_t state_size,
               double piece);

 private:
  [[nodiscard]] int pieces_of(View from, View to) const;
  [[nodiscard]] bool feasible(View configuration, std::span<double> state);
  [[nodiscard]] std::span<double> state(std::size_t index) {
    return std::span(states_).subspan(index * state_size_, state_size_);
  }

  std::vector<Coordinate> coordinates_;
  std::size_t state_size_;
  double piece_;
  std::vector<double> states_;
  std::vector<double> along_;
  std::vector<double> reached_;  ///< Where the last free edge ended, and the next may begin.
  std::vector<double> reached_state_;
  std::size_t refused_ = 0;  ///< Checks that never got as far as the checker.
};

}  // namespace wriggle::figure
