// A layer of balls on a surface, each joined to its neighbours and anchored to the ground below.
#pragma once

#include <wriggle/shape.h>
#include <wriggle/state.h>

#include <vector>

#include "models/terrain/connector.h"

namespace wriggle::terrain {

/// For each square metre, so that the ground is the same whatever the size of its balls.
struct Soil {
  double stiffness = 2e6;  ///< Pa/m
  double damping = 2e4;    ///< Pa·s/m
  double strength = 1500;  ///< Pa
  double hardening = 1e5;  ///< Pa/m
  double cohesion = 500;   ///< Pa
  double density = 1500;   ///< kg/m³
  double friction = 0.8;

  void declare(Parameters& parameters);
};

/// In the world's frame, with z up. A step is `wake`, `accelerate`, any `push` and then `advance`.
class Agglomerate {
 public:
  struct Ball {
    Vec3 home;
    Vec3 position = home;
    Vec3 anchor = home;
    Vec3 velocity{};
    std::vector<int> ties{};
    bool awake = false;
    bool disturbed = false;
  };

  static constexpr double most_balls = 1e6;

  /// Throws balls at the surface until it takes no more. Each sinks in up to its top.
  Agglomerate(const HeightField& field, const Pose& world_from_field, double radius,
              const Soil& soil, Random random);

  /// About how many balls that takes.
  static double count_for(const HeightField& field, double radius);

  [[nodiscard]] const std::vector<Ball>& balls() const { return balls_; }
  [[nodiscard]] const std::vector<int>& disturbed() const { return disturbed_; }

  /// The balls within `reach` of a point. Valid until the next call.
  [[nodiscard]] const std::vector<int>& near(const Vec3& point, double reach);

  /// Lets a ball move in this step. The others stand still.
  void wake(int ball);
  void accelerate(double dt);

  /// m/s for each newton that acts through a step.
  [[nodiscard]] double compliance(int ball, double dt) const;
  void push(int ball, const Vec3& force, double dt);
  void advance(double dt);

  void state(State& state);

 private:
  struct Tie {
    int a;
    int b;
    double rest;
  };

  template <class Visit>
  void each_around(const Vec3& point, double reach, const Visit& visit) const;
  [[nodiscard]] std::size_t bucket_index(double place, int axis) const;
  [[nodiscard]] Vec3 anchor_force(Ball& ball) const;
  void tie_neighbours();
  void restore(const std::vector<double>& values);

  double radius_;
  Soil soil_;
  double area_ = 0;  ///< m² that each ball stands for.
  double mass_ = 0;
  Connector anchoring_;
  Connector tying_;

  std::vector<Ball> balls_;
  std::vector<Tie> ties_;
  std::vector<int> awake_;
  std::vector<int> disturbed_;

  // Balls by their homes, in squares.
  Vec3 corner_;
  std::array<std::size_t, 2> sides_{};
  std::vector<std::vector<int>> buckets_;
  std::vector<int> found_;
};

}  // namespace wriggle::terrain
