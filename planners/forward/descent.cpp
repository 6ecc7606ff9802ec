#include "planners/forward/descent.h"

#include <algorithm>

namespace wriggle::forward {
namespace {

double squared(const Vec3& v) { return dot(v, v); }
double repulsion(double apart) { return 1 / (apart * apart * apart * apart + 1e-30); }

/// A scaled fill's radius, as a part of its distance from the goal.
constexpr double fill_radius = 0.6;

/// A fill within twice the radius of another is in the same basin, and is this much wider.
constexpr double fill_growth = 1.5;

/// Where so many fills have not helped, they may well lie on a slope that is only slow to climb, as
/// when every muscle has to be at its limit. They are then lifted, and the patience doubles.
constexpr std::size_t fills_per_round = 200;
constexpr std::size_t most_doublings = 5;

}  // namespace

void DescentSettings::declare(Parameters& p) {
  const Quantity weight{.limits = {0, 1e9}, .usual = {0, 1}};
  p.group("weights", "Of the terms of the cost.", [&] {
    p.add("distance", distance, "On the square of the distance to the goal.", weight);
    p.add("speed", speed, "On the square of the effector's speed.", weight);
    p.add("effort", effort, "On the root of the commands' distance from their start.", weight);
    p.add("fill", fill,
          "On the inverse fourth power of the effector's distance from each fill point. By default "
          "a fill repels the whole outline, and is as wide as its basin needs.",
          weight);
  });
  p.add("lookahead", lookahead, "The distance is that of where the effector would be after this.",
        {.unit = "s", .limits = {0, 100}, .usual = {0, 0.5}});
  p.add("patience", patience, "After so many batches without a gain, it is at a local minimum.",
        {.limits = {1, 1e6}, .usual = {1, 20}});
  p.add("gain", gain, "The least part of the cost that counts as a gain.", {.limits = {0, 1}});
}

double Descent::cost(const Moment& moment) const {
  const double effort = search_.steps.distance(moment.move.command, search_.start().move.command);
  return settings_.distance * squared(moment.ahead(settings_.lookahead) - target_) +
         settings_.speed * squared(moment.velocity) + settings_.effort * std::sqrt(effort);
}

std::optional<std::size_t> Descent::choose(const Moment& current, std::span<const Moment> /*tries*/,
                                           std::span<const double> costs) {
  const auto best = std::ranges::min_element(costs);
  if (best == costs.end() || !(*best < cost(current))) return {};
  return best - costs.begin();
}

const Moment& Descent::advance(const Moment& from, double pace) {
  std::vector<Moment> tries = search_.explore(from, norm(from.tip - target_), pace);
  std::vector<double> costs;
  costs.reserve(tries.size());
  for (const Moment& moment : tries) costs.push_back(cost(moment));
  const std::optional<std::size_t> chosen = choose(from, tries, costs);
  const Moment* now = chosen ? &search_.keep(std::move(tries[*chosen])) : &from;

  stuck_ = false;
  if (chosen && costs[*chosen] < (1 - settings_.gain) * mark_) {
    mark_ = costs[*chosen];
    stalls_ = 0;
  } else if (++stalls_ >= patience()) {
    mark_ = unlimited;
    stalls_ = 0;
    stuck_ = !escape(*now);
  }
  return *now;
}

const Moment* Descent::run(const Moment& from) {
  const Moment* now = &from;
  while (!search_.arrived(*now) && !search_.exhausted()) {
    now = &advance(*now);
    if (stuck_) break;
  }
  return search_.miss(*now) < search_.tolerance ? now : nullptr;
}

// With a weight, this is the paper's equation 4, cut off at the goal's distance: the tails of many
// fills would move the minimum off the goal. A scaled fill multiplies the cost, to the same end.
double Filling::cost(const Moment& moment) const {
  const bool scaled = std::isnan(settings_.fill);
  double sum = 0;
  for (const Fill& fill : active()) {
    const double apart = scaled ? unlikeness(moment.outline, fill.moment->outline) / fill.radius
                                : norm(moment.tip - fill.moment->tip);
    const double at_goal = scaled ? 0 : repulsion(norm(target_ - fill.moment->tip));
    sum += std::max(0.0, repulsion(apart) - at_goal);
  }
  return scaled ? Descent::cost(moment) * (1 + sum) : Descent::cost(moment) + settings_.fill * sum;
}

// Within the tolerance, a fill would push the body off the goal.
bool Filling::escape(const Moment& stuck) {
  const double away = norm(stuck.tip - target_);
  if (away < search_.tolerance || fills_.size() >= most_) return false;
  round_ = fills_.size() / fills_per_round;
  double radius = fill_radius * away;
  for (const Fill& fill : active()) {
    if (unlikeness(stuck.outline, fill.moment->outline) < 2 * fill.radius) {
      radius = std::max(radius, fill_growth * fill.radius);
    }
  }
  fills_.push_back({&stuck, std::min(radius, search_.size)});
  return true;
}

std::span<const Filling::Fill> Filling::active() const {
  return std::span(fills_).subspan(round_ * fills_per_round);
}

std::size_t Filling::patience() const {
  return Descent::patience() << std::min(round_, most_doublings);
}

// The first try only holds still, so it comes last.
std::optional<std::size_t> Annealing::choose(const Moment& current,
                                             std::span<const Moment> /*tries*/,
                                             std::span<const double> costs) {
  const double temperature = cost(search_.start()) * hottest_ *
                             std::pow(coldest_ / hottest_, search_.spent / search_.budget);
  const double now = cost(current);
  for (std::size_t i = costs.size(); i-- > 0;) {
    if (search_.random.uniform() < std::exp((now - costs[i]) / temperature)) return i;
  }
  return {};
}

std::optional<std::size_t> Tabu::choose(const Moment& current, std::span<const Moment> tries,
                                        std::span<const double> costs) {
  if (visited_.empty() || visited_.back() != current.tip) visited_.push_back(current.tip);
  if (visited_.size() > tenure_) visited_.pop_front();
  std::optional<std::size_t> chosen;
  for (std::size_t i = 0; i < tries.size(); ++i) {
    const bool forbidden = std::ranges::any_of(visited_, [&](const Vec3& place) {
      return norm(tries[i].tip - place) < radius_ * norm(place - target_);
    });
    if ((!forbidden || costs[i] < best_) && (!chosen || costs[i] < costs[*chosen])) chosen = i;
  }
  if (chosen) best_ = std::min(best_, costs[*chosen]);
  return chosen;
}

}  // namespace wriggle::forward
