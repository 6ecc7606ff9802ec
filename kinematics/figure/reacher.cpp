#include "kinematics/figure/reacher.h"

#include <algorithm>

#include "kinematics/figure/limits.h"

namespace wriggle::figure {
namespace {

using Manner = Reacher::Manner;

constexpr std::size_t own_of(Side side) { return 4 + 6 * side; }

/// Of each part of a manner.
struct Freedom {
  Range range;
  double weight;  ///< The effort of one unit, squared.
};
Freedom freedom(std::size_t index) {
  static constexpr std::array<Freedom, 6> arm{{{{-0.1, 0.45}, 3},
                                               {{-0.25, 0.35}, 2},
                                               {{-2, 2}, 0.25},
                                               {{-1.5, 1.5}, 0.15},
                                               {{-1.5, 1.5}, 0.3},
                                               {{-1.5, 1.5}, 0.2}}};
  static constexpr std::array trunk_weights{1.5, 1.3, 3.0, 1.2};
  return index < 4 ? Freedom{layer::trunk_limits[index], trunk_weights[index]}
                   : arm[(index - 4) % 6];
}

double square(double value) { return value * value; }

}  // namespace

Reacher::Reacher(const ControlLayer& layer, const PlanningScene& scene) : layer_(&layer) {
  const Figure& figure = layer.figure();
  for (const Side side : sides) {
    busy_[side] = scene.held[side] || !figure.segments[figure.arms[side].tool].parts.empty();
    branches_[side] = figure.limbs[side].posture_of({0, -0.5, 0, 1, 0, 0, 0}).branch;
  }
}

void Reacher::solve_arm(Side side, const HandGoal& goal, std::span<double> posture,
                        Reach& reach) const {
  const Figure& figure = layer_->figure();
  const double* own = &reach.manner[own_of(side)];
  const Pose base = figure.pose_of(posture, figure.arms[side].clavicle);
  const Vec3 shoulder =
      base * figure.tree.frames[figure.arms[side].upper].parent_from_joint.position;

  // A free hand points away from the shoulder, but nearer to level, with its thumb up.
  Pose tool{goal.point, goal.orientation.value_or(Quat{})};
  if (const Vec3 way = goal.point - shoulder; !goal.orientation) {
    tool.orientation =
        about_z(std::atan2(way.y, way.x) + own[3]) *
        rotation({0, 1, 0}, own[4] - 0.3 * std::atan2(way.z, std::hypot(way.x, way.y))) *
        rotation({1, 0, 0}, own[5]);
  }
  const Pose hand = tool * inverse(figure.tree.frames[figure.arms[side].tool].parent_from_joint);
  const double stretch = norm(hand.position - shoulder) / (0.56 * figure.scale);
  const auto angles = figure.limbs[side].solve(inverse(base) * tool, {own[2], branches_[side]});
  if (!angles || stretch > 0.99) {
    reach.shortfall += 4 + 8 * std::abs(stretch - 0.9);
    return;
  }
  std::ranges::copy(*angles, &posture[at::shoulder(side)]);
  std::ranges::copy(*angles, &reach.configuration[layer::arm(side) + 2]);
  reach.shortfall += arm_excess(figure, posture, side);
  const Vec3 wrist = three(posture, at::wrist(side));
  reach.effort += 0.4 * square(wrist.x) + 1.2 * square(wrist.y) + 0.1 * square(wrist.z) +
                  15 * square(std::max(0.0, stretch - 0.88)) +
                  4 * square(std::max(0.0, 0.6 - stretch));
}

Reacher::Reach Reacher::attempt(const Manner& manner, const HandGoals& goals) const {
  Reach reach{manner, layer_->start()};
  std::copy_n(manner.begin(), 4, reach.configuration.begin());
  for (const Side side : sides) {
    if (goals[side]) {
      std::copy_n(&manner[own_of(side)], 2, &reach.configuration[layer::arm(side)]);
    } else if (!busy_[side]) {
      ControlLayer::relax(side, reach.configuration);
    }
  }
  std::array<double, at::count> posture{};
  layer_->pose_trunk(reach.configuration, posture);
  for (const Side side : sides) {
    if (goals[side]) solve_arm(side, *goals[side], posture, reach);
  }
  for (std::size_t i = 0; i < manner.size(); ++i)
    reach.effort += freedom(i).weight * square(manner[i]);
  reach.effort += 3 * manner[layer::drop];  // The first few centimetres bend the knees the most.
  return reach;
}

// Each descent is a (1+1) evolution strategy. Validity costs the most, so it is asked for last.
std::optional<Reacher::Reach> Reacher::search(
    const HandGoals& goals, ValidityChecker& validity, Random& random, int starts,
    const std::function<bool(const Reach&)>& accept) const {
  constexpr double invalid = 10;
  std::vector<std::size_t> open{0, 1, 2, 3};
  for (const Side side : sides) {
    for (std::size_t i = 0; goals[side] && i < (goals[side]->orientation ? 3U : 6U); ++i) {
      open.push_back(own_of(side) + i);
    }
  }
  Posture posture(at::count);
  const auto cost_of = [&](const Reach& reach, double to_beat) {
    if (reach.shortfall > 0) return reach.effort + invalid * (1 + reach.shortfall);
    const bool valid =
        reach.effort >= to_beat || (layer_->pose(reach.configuration, posture) &&
                                    validity.valid(posture) && (!accept || accept(reach)));
    return reach.effort + (valid ? 0 : invalid);
  };

  std::optional<Reach> best;
  for (int start = 0; start < starts; ++start) {
    Reach current;
    double cost = unlimited;
    for (int round = 0, rounds = 60 * static_cast<int>(open.size()); round < rounds; ++round) {
      // Until something is valid, steps are of any size.
      const double size = cost >= invalid ? 0.5 * square(random.uniform())
                                          : 0.15 * std::pow(0.1, 1.0 * round / rounds);
      Manner manner = current.manner;
      for (const std::size_t i : open) {
        const Range range = freedom(i).range;
        const double share = round == 0               ? 0.3 * std::min(start, 1)
                             : random.uniform() < 0.5 ? size
                                                      : 0;
        manner[i] = std::clamp(manner[i] + share * (range.max - range.min) * random.uniform(-1, 1),
                               range.min, range.max);
      }
      Reach next = attempt(manner, goals);
      // Among invalid postures it wanders, since their effort says nothing of where a valid one is.
      const double next_cost = cost_of(next, cost);
      if (next_cost >= cost + (cost >= invalid && next.shortfall == 0 ? 0.3 * random.uniform() : 0))
        continue;
      cost = next_cost;
      current = std::move(next);
    }
    if (cost < invalid && (!best || cost < best->effort)) best = current;
  }
  return best;
}

}  // namespace wriggle::figure
