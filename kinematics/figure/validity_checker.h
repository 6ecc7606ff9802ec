// Decides whether postures are valid: free of collisions, within the limits and in balance.
#pragma once

#include "kinematics/figure/legs.h"
#include "kinematics/figure/planning_scene.h"

namespace wriggle::figure {

struct Allowances {
  std::array<bool, 2> planted{true, true};  ///< These feet stay put, so they need no test.
  std::vector<std::size_t> handled{};       ///< Things that fingers and thumbs may touch.
  /// Things whose poses follow the posture in a state: a position and a rotation vector for each.
  std::vector<std::size_t> moving{};
  /// The rest of the body follows a given motion: it may touch itself, and its legs the ground.
  std::optional<Side> only_arm{};
};

class ValidityChecker {
 public:
  /// With no feet in `bearing`, balance is not asked for.
  ValidityChecker(const PlanningScene& scene, std::span<const Foot> bearing,
                  const Allowances& allowances = {});

  /// Whether two of the checker's objects are left untested.
  [[nodiscard]] bool may_touch(int a, int b) const;

  [[nodiscard]] bool balanced(std::span<const double> state) const;
  [[nodiscard]] bool supports(const Vec3& centre_of_mass) const;
  [[nodiscard]] bool valid(std::span<const double> state);

  /// What is wrong with a state, in words; empty if nothing is.
  [[nodiscard]] std::string fault(std::span<const double> state);

  void move(std::size_t thing, const Pose& pose) { checker.move(object_of(thing), pose); }
  [[nodiscard]] const Figure& figure() const { return *figure_; }

 private:
  [[nodiscard]] int object_of(std::size_t thing) const {
    return static_cast<int>(figure_->objects.size() + thing);
  }
  [[nodiscard]] collision::Checker make_checker(const PlanningScene& scene) const;

  std::shared_ptr<const Figure> figure_;
  Allowances allowances_;
  std::array<int, 2> held_;   ///< Objects, or -1.
  std::vector<bool> floors_;  ///< By thing.
  std::optional<Support> support_;

 public:
  collision::Checker checker;  ///< Of the figure's frames, and then the things.
};

}  // namespace wriggle::figure
