// Controllers as a C99 source file and its header.
#pragma once

#include <wriggle/c_code.h>
#include <wriggle/plugin.h>

#include <string>
#include <string_view>
#include <vector>

namespace wriggle {

struct CPolicy {
  struct Unit {
    std::string type;
    CCode code;
    /// Places among the sensors, and after those the actuators.
    std::vector<std::size_t> inputs{};
    std::vector<std::size_t> outputs{};  ///< Places among the actuators.
    long every = 1;                      ///< Steps from one of its ticks to the next.
    bool adds = false;
  };

  std::string prefix{};  ///< An identifier, with which all its names begin.
  double rate = 0;
  std::vector<Channel> sensors{};
  std::vector<Channel> actuators{};
  std::vector<double> starts{};  ///< Of the actuators.
  std::vector<Unit> units{};

  /// A run from the start, with a row for each step.
  int test_steps = 0;
  std::vector<double> test_sensors{};
  std::vector<double> test_actuators{};
};

/// Both files begin with this line, by which a later export knows that it may replace them.
inline constexpr std::string_view c_banner =
    "/* Written by `wriggle export`, format 1. Another export replaces this file. */\n";

std::string c_header(const CPolicy& policy);
/// `header` is the name of that file.
std::string c_source(const CPolicy& policy, const std::string& header);

}  // namespace wriggle
