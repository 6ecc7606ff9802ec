#include <algorithm>

#include "kinematics/collision/kernel.h"

namespace wriggle::collision {
namespace {

using Joint = kinematics::Frame::Joint;

/// What one joint does along the edge.
struct Travel {
  double length;  ///< rad or m
  double middle;
  double sine;  ///< Of the middle.
  double cosine;
};

Travel travel_of(const Stage& stage, std::span<const double> from, std::span<const double> to) {
  const int v = stage.variable;
  if (stage.joint == Joint::ball) {
    // A frame never spins faster than its rotation vector changes.
    return {norm({to[v] - from[v], to[v + 1] - from[v + 1], to[v + 2] - from[v + 2]}), 0, 0, 1};
  }
  const double middle = stage.gain * (from[v] + to[v]) / 2 + stage.offset;
  return {std::abs(stage.gain * (to[v] - from[v])), middle, std::sin(middle), std::cos(middle)};
}

/// A ball that holds a piece all along the edge.
struct Ball {
  Vec3 centre;
  double radius;

  /// Grows by one joint's travel, and returns the speed that the joint gives its points at most.
  double sweep(Joint joint, const Travel& travel) {
    if (joint == Joint::slider) {
      centre.z += travel.middle;
      radius += travel.length / 2;
      return travel.length;
    }
    if (joint == Joint::ball) {
      *this = {{}, radius + norm(centre)};
      return travel.length * radius;
    }
    const double arm = std::sqrt(centre.x * centre.x + centre.y * centre.y);
    const double speed = travel.length * (arm + radius);
    if (travel.length < 2) {
      centre = {travel.cosine * centre.x - travel.sine * centre.y,
                travel.sine * centre.x + travel.cosine * centre.y, centre.z};
      radius += arm * travel.length / 2;
    } else {
      *this = {{0, 0, centre.z}, radius + arm};
    }
    return speed;
  }
};

Vec3 moved(const Matrix& m, const Vec3& p) {
  const auto column = [&](int i) { return Vec3{m[i], m[i + 1], m[i + 2]}; };
  return p.x * column(0) + p.y * column(3) + p.z * column(6) + column(9);
}

}  // namespace

float bound_rates(Tables& tables, std::span<const double> from, std::span<const double> to) {
  const std::vector<Stage>& stages = tables.stages;
  std::vector<Travel> travels;
  travels.reserve(stages.size());
  for (const Stage& stage : stages) travels.push_back(travel_of(stage, from, to));

  // Each piece's highest speed relative to each stage above it, and to the world.
  std::vector<float> speeds(tables.moving_pieces * (stages.size() + 1));
  const auto speed = [&](std::size_t piece, int stage) -> float& {
    return speeds[piece * (stages.size() + 1) + (stage + 1)];
  };
  for (std::size_t i = 0; i < tables.moving_pieces; ++i) {
    const Piece& piece = tables.pieces[i];
    Ball ball{moved(piece.stage_from_solid, {}), piece.solid->outer};
    double sum = 0;
    for (int at = piece.stage; at >= 0; at = stages[at].parent) {
      sum += ball.sweep(stages[at].joint, travels[at]);
      ball.centre = moved(stages[at].parent_from_joint, ball.centre);
      speed(i, stages[at].parent) = static_cast<float>(sum);
    }
  }

  // The joints that two pieces share move them together.
  float fastest = 0;
  for (Pair& pair : tables.pairs) {
    int other = tables.pieces[pair.b].stage;
    if (other < 0) {
      pair.rate = speed(pair.a, -1);
    } else {
      int shared = tables.pieces[pair.a].stage;
      while (shared != other) {
        int& lower = shared > other ? shared : other;
        lower = stages[lower].parent;
      }
      pair.rate = speed(pair.a, shared) + speed(pair.b, shared);
    }
    fastest = std::max(fastest, pair.rate);
  }
  return fastest;
}

}  // namespace wriggle::collision
