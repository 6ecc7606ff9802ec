// All that a sampling planner knows of a body and its surroundings.
#pragma once

#include <wriggle/parameters.h>
#include <wriggle/random.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace wriggle {

struct Coordinate {
  std::string name{};
  Range range{};       ///< Bounded. Samples are drawn from it.
  bool wraps = false;  ///< An angle without limits: an edge takes the short way round.
  double weight = 1;   ///< The distance that one unit of it stands for.
};

/// A configuration is a value for each coordinate, and an edge is the motion that `interpolate`
/// gives. The defaults describe a box with straight edges. One thread uses a space at a time.
class ConfigurationSpace {
 public:
  using View = std::span<const double>;

  virtual ~ConfigurationSpace() = default;

  [[nodiscard]] virtual std::span<const Coordinate> coordinates() const = 0;

  /// `batch` holds one configuration after another, and `valid` receives an answer for each.
  virtual void check(View batch, std::span<bool> valid) = 0;

  /// Checks the ends of `steps` equal steps along an edge, but not `from`.
  [[nodiscard]] virtual bool valid_in_steps(View from, View to, std::size_t steps) = 0;

  /// True only if every configuration along the edge is valid.
  [[nodiscard]] virtual bool valid_throughout(View from, View to) = 0;

  /// The number of configurations checked so far. Budgets count these and not seconds, so that a
  /// search repeats.
  [[nodiscard]] virtual std::size_t checks() const = 0;

  /// A point of the world that stands for a configuration in drawings, for each hand or tool.
  [[nodiscard]] virtual std::vector<Vec3> markers(View /*configuration*/) const { return {}; }

  /// Draws a configuration, which need not be valid.
  virtual void sample(Random& random, std::span<double> result) const {
    for (std::size_t i = 0; const Coordinate& coordinate : coordinates()) {
      result[i++] = random.uniform(coordinate.range.min, coordinate.range.max);
    }
  }

  /// Gives `from` at 0 and the same posture as `to` at 1.
  virtual void interpolate(View from, View to, double fraction, std::span<double> result) const {
    for (std::size_t i = 0; const Coordinate& coordinate : coordinates()) {
      result[i] = from[i] + fraction * difference(coordinate, from[i], to[i]);
      ++i;
    }
  }

  /// The length of an edge.
  [[nodiscard]] virtual double distance(View from, View to) const {
    double sum = 0;
    for (std::size_t i = 0; const Coordinate& coordinate : coordinates()) {
      const double change = coordinate.weight * difference(coordinate, from[i], to[i]);
      sum += change * change;
      ++i;
    }
    return std::sqrt(sum);
  }

  /// Appends a fixed number of features. Neighbours are found by the Euclidean distance of these.
  virtual void embed(View configuration, std::vector<float>& features) const {
    for (std::size_t i = 0; const Coordinate& coordinate : coordinates()) {
      const double value = configuration[i++];
      const auto add = [&](double feature) {
        features.push_back(static_cast<float>(coordinate.weight * feature));
      };
      add(coordinate.wraps ? std::cos(value) : value);
      if (coordinate.wraps) add(std::sin(value));
    }
  }

  /// Is told of configurations, one after another, that are about to be measured or embedded. A
  /// space for which that is costly can work on them together.
  virtual void prefetch(View /*batch*/) const {}

 private:
  static double difference(const Coordinate& coordinate, double from, double to) {
    return coordinate.wraps ? std::remainder(to - from, 2 * pi) : to - from;
  }
};

}  // namespace wriggle
