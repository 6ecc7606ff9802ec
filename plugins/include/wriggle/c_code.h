// A controller as C99, for `wriggle export --out policy.c`.
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace wriggle {

struct CCode {
  /// A whole number is an enumerator, which can size an array. Reals become `float`.
  struct Constant {
    std::string name;
    std::variant<std::size_t, double, std::vector<std::size_t>, std::vector<double>> value;
  };

  /// The statements of one tick, with no heap and nothing but <math.h>. They see the constants,
  /// `float *state`, and `sensors` and `actuators` as in a `Tick`. Put no text of the user's here.
  std::string tick{};
  std::vector<Constant> constants{};
  std::vector<double> state{};  ///< As it is at the start.
  std::size_t commands = 0;     ///< How many numbers, first in the state, the robot's code may set.
};

}  // namespace wriggle
