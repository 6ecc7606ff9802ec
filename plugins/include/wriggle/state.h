#pragma once

#include <wriggle/geometry.h>
#include <wriggle/random.h>

#include <array>
#include <bit>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace wriggle {

/// Saves or restores whatever it is shown, so a plugin lists its state once:
///
///     void state(wriggle::State& state) override { state.add("phase", phase_); }
///
/// State is all that changes while a simulation runs and cannot be rebuilt from the rest. Names are
/// stored in files: keep them from release to release. A field that a file lacks keeps its value.
class State {
 public:
  virtual ~State() = default;

  /// True while restoring. Rebuild caches then, after the fields have been added.
  [[nodiscard]] virtual bool loading() const = 0;

  /// A fixed number of values.
  virtual void add(std::string_view name, std::span<double> values) = 0;
  /// A list whose length is part of the state.
  virtual void add_list(std::string_view name, std::vector<double>& values) = 0;

  void add(std::string_view name, double& value) { add(name, std::span(&value, 1)); }
  void add(std::string_view name, int& value) { convert(name, value); }
  void add(std::string_view name, bool& value) { convert(name, value); }
  void add(std::string_view name, Vec3& value) {
    std::array parts{value.x, value.y, value.z};
    add(name, parts);
    value = {parts[0], parts[1], parts[2]};
  }
  void add(std::string_view name, Random& random) {
    auto word = std::bit_cast<double>(random.position);
    add(name, word);
    random.position = std::bit_cast<std::uint64_t>(word);
  }

 private:
  template <class Whole>
  void convert(std::string_view name, Whole& value) {
    auto number = static_cast<double>(value);
    add(name, number);
    if (!(std::abs(number) < 0x1p31)) throw std::invalid_argument("a whole number is out of range");
    value = static_cast<Whole>(number);
  }
};

}  // namespace wriggle
