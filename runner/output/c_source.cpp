#include "runner/output/c_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <span>

namespace wriggle {
namespace {

// In these, `@` stands for the prefix and `$` for it in capitals.
constexpr const char* header_text = R"(#ifndef $_H
#define $_H

#ifdef __cplusplus
extern "C" {{
#endif

#define $_SENSOR_COUNT {sensors}
#define $_ACTUATOR_COUNT {actuators}
#define $_STATE_COUNT {state}
#define $_COMMAND_COUNT {commands}
#define $_TEST_STEPS {steps}

extern const int @_sensor_count, @_actuator_count, @_state_count;
extern const char *const @_sensor_names[], *const @_sensor_units[];
extern const char *const @_actuator_names[], *const @_actuator_units[];
extern const float @_actuator_starts[]; /* Bring the robot to these before the first step. */
extern const float @_rate;              /* Hz */

/* `state` is $_STATE_COUNT numbers. After a reset, the first $_COMMAND_COUNT of them are the
   nets' commands, which may be changed at any time. */
void @_reset(float *state);

/* Call this @_rate times a second. The actuators are kept within their ranges. */
void @_step(float *state, const float *sensors, float *actuators);

/* The simulation's first $_TEST_STEPS steps, a row for each. */
extern const float @_test_sensors[], @_test_actuators[];

/* Replays them, and returns the largest error in an actuator, as a part of its size or of 1.
   Expect less than 0.001. */
float @_self_test(void);

#ifdef __cplusplus
}}
#endif

#endif
)";

constexpr const char* self_test_text = R"(
float @_self_test(void) {
  float state[$_STATE_COUNT], actuators[$_ACTUATOR_COUNT], worst = 0;
  @_reset(state);
  for (int step = 0; step < $_TEST_STEPS; ++step) {
    @_step(state, @_test_sensors + step * $_SENSOR_COUNT, actuators);
    for (int i = 0; i < $_ACTUATOR_COUNT; ++i) {
      const float wanted = @_test_actuators[step * $_ACTUATOR_COUNT + i];
      const float error = fabsf(actuators[i] - wanted) / fmaxf(1, fabsf(wanted));
      if (isnan(error)) return INFINITY;
      worst = fmaxf(worst, error);
    }
  }
  return worst;
}
)";

std::string prefixed(std::string_view text, const std::string& prefix) {
  std::string capitals = prefix;
  for (char& c : capitals) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  std::string result;
  for (const char c : text) result += c == '@' ? prefix : c == '$' ? capitals : std::string(1, c);
  return result;
}

std::string literal(std::size_t number) { return std::to_string(number); }

std::string literal(double number) {
  const auto single = static_cast<float>(std::clamp<double>(number, -FLT_MAX, FLT_MAX));
  const std::string digits = fmt::format("{}", std::abs(single) < FLT_MIN ? 0 : single);
  return digits + (digits.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

/// Whatever could mean anything to a compiler, or to `prefixed`, is an octal escape.
std::string literal(const std::string& text) {
  std::string result = "\"";
  for (const char c : text) {
    const bool plain =
        c >= ' ' && c <= '~' && std::string_view("\"\\?@$").find(c) == std::string::npos;
    result += plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return result + "\"";
}

/// C has no empty arrays.
template <class T>
std::string c_array(const std::string& declaration, const std::vector<T>& values) {
  constexpr std::size_t line_width = 98;
  const std::string indent(declaration.find_first_not_of(' ') + 4, ' ');
  std::string text = declaration + "[] = {" + (values.empty() ? "0" : "");
  for (std::size_t i = 0, column = text.size(); i < values.size(); ++i) {
    const std::string item = literal(values[i]) + (i + 1 < values.size() ? "," : "");
    const bool wraps = column + item.size() >= line_width;
    text += (wraps ? "\n" + indent : i > 0 ? " " : "") + item;
    column = (wraps ? indent.size() : column + 1) + item.size();
  }
  return text + "};\n";
}

struct Declare {
  const std::string& name;

  std::string operator()(std::size_t number) const {
    return fmt::format("  enum {{ {} = {} }};\n", name, number);
  }
  std::string operator()(double number) const {
    return fmt::format("  const float {} = {};\n", name, literal(number));
  }
  std::string operator()(const std::vector<std::size_t>& list) const {
    return c_array("  static const long " + name, list);
  }
  std::string operator()(const std::vector<double>& list) const {
    return c_array("  static const float " + name, list);
  }
};

std::string tick_function(const CPolicy::Unit& unit, std::size_t index) {
  std::string text = fmt::format(
      "\n// {1}\n"
      "static void @_tick_{0}(float *state, const float *sensors, float *actuators) {{\n",
      index, literal(unit.type));
  for (const CCode::Constant& constant : unit.code.constants)
    text += std::visit(Declare{constant.name}, constant.value);
  text += "  (void)state, (void)sensors;\n";
  for (const char c : unit.code.tick) text += (text.back() == '\n' ? "  " : "") + std::string(1, c);
  return text + "}\n";
}

/// The whole state is the units' commands, then the actuators as last set, and then for each unit:
/// the steps until its next tick, its own outputs and its own state.
struct StateLayout {
  explicit StateLayout(const CPolicy& policy) {
    for (const CPolicy::Unit& unit : policy.units) {
      const auto own = std::span(unit.code.state).first(unit.code.commands);
      initial.insert(initial.end(), own.begin(), own.end());
    }
    commands = initial.size();
    initial.insert(initial.end(), policy.starts.begin(), policy.starts.end());
    for (const CPolicy::Unit& unit : policy.units) {
      firsts.push_back(initial.size());
      initial.push_back(0);
      for (const std::size_t output : unit.outputs)
        initial.push_back(unit.adds ? 0 : policy.starts[output]);
      initial.insert(initial.end(), unit.code.state.begin(), unit.code.state.end());
    }
  }

  std::vector<double> initial;
  std::size_t commands;
  std::vector<std::size_t> firsts;  ///< Of each unit's part.
};

/// The statements that tick one unit when it is due, and set the actuators that it drives.
std::string unit_call(const CPolicy& policy, const StateLayout& layout, std::size_t index,
                      std::size_t first_command) {
  const CPolicy::Unit& unit = policy.units[index];
  const std::size_t first = layout.firsts[index];
  const std::size_t own_state = first + 1 + unit.outputs.size();
  std::string text = fmt::format("  if (--state[{}] < 0) {{\n", first);
  text += fmt::format("    float seen[{}] = {{0}};\n", unit.inputs.size() + 1);
  for (std::size_t i = 0; const std::size_t input : unit.inputs) {
    const bool sensed = input < policy.sensors.size();
    text += fmt::format("    seen[{}] = {}[{}];\n", i++, sensed ? "sensors" : "set",
                        sensed ? input : input - policy.sensors.size());
  }
  for (std::size_t i = 0; i < unit.code.commands; ++i)
    text += fmt::format("    state[{}] = state[{}];\n", own_state + i, first_command + i);
  text +=
      fmt::format("    @_tick_{}(state + {}, seen, state + {});\n", index, own_state, first + 1);
  for (const std::size_t output : unit.outputs) {
    std::string sum;
    for (std::size_t u = 0; const CPolicy::Unit& other : policy.units) {
      const std::size_t place = std::ranges::find(other.outputs, output) - other.outputs.begin();
      if (place < other.outputs.size())
        sum += fmt::format("{}state[{}]", sum.empty() ? "" : " + ", layout.firsts[u] + 1 + place);
      ++u;
    }
    const Range& range = policy.actuators[output].range;
    if (range.min > -unlimited) sum = fmt::format("fmaxf({}, {})", sum, literal(range.min));
    if (range.max < unlimited) sum = fmt::format("fminf({}, {})", sum, literal(range.max));
    text += fmt::format("    set[{}] = {};\n", output, sum);
  }
  return text + fmt::format("    state[{}] = {};\n  }}\n", first, unit.every - 1);
}

std::string channel_arrays(const std::string& kind, const std::vector<Channel>& channels) {
  std::vector<std::string> names;
  std::vector<std::string> units;
  for (const Channel& channel : channels) {
    names.push_back(channel.name);
    units.push_back(channel.unit);
  }
  return c_array("const char *const @_" + kind + "_names", names) +
         c_array("const char *const @_" + kind + "_units", units);
}

}  // namespace

std::string c_header(const CPolicy& policy) {
  const StateLayout layout(policy);
  return std::string(c_banner) +
         prefixed(fmt::format(header_text, fmt::arg("sensors", policy.sensors.size()),
                              fmt::arg("actuators", policy.actuators.size()),
                              fmt::arg("state", layout.initial.size()),
                              fmt::arg("commands", layout.commands),
                              fmt::arg("steps", policy.test_steps)),
                  policy.prefix);
}

std::string c_source(const CPolicy& policy, const std::string& header) {
  const StateLayout layout(policy);
  std::string text = "#include \"" + header + "\"\n\n#include <math.h>\n\n";
  text +=
      "const int @_sensor_count = $_SENSOR_COUNT;\n"
      "const int @_actuator_count = $_ACTUATOR_COUNT;\n"
      "const int @_state_count = $_STATE_COUNT;\n";
  text += "const float @_rate = " + literal(policy.rate) + ";\n";
  text += channel_arrays("sensor", policy.sensors) + channel_arrays("actuator", policy.actuators);
  text += c_array("const float @_actuator_starts", policy.starts);
  for (std::size_t i = 0; i < policy.units.size(); ++i) text += tick_function(policy.units[i], i);

  text += "\nvoid @_reset(float *state) {\n" +
          c_array("  static const float initial", layout.initial) +
          "  for (int i = 0; i < $_STATE_COUNT; ++i) state[i] = initial[i];\n}\n";
  text +=
      "\nvoid @_step(float *state, const float *sensors, float *actuators) {\n"
      "  float *const set = state + $_COMMAND_COUNT;\n"
      "  (void)sensors;\n";
  for (std::size_t i = 0, command = 0; i < policy.units.size(); ++i) {
    text += unit_call(policy, layout, i, command);
    command += policy.units[i].code.commands;
  }
  text += "  for (int i = 0; i < $_ACTUATOR_COUNT; ++i) actuators[i] = set[i];\n}\n\n";
  text += c_array("const float @_test_sensors", policy.test_sensors) +
          c_array("const float @_test_actuators", policy.test_actuators) + self_test_text;
  return std::string(c_banner) + prefixed(text, policy.prefix);
}

}  // namespace wriggle
