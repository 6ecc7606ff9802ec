#pragma once

#include <wriggle/plugin.h>

#include <span>
#include <string>
#include <vector>

#include "runner/document/value.h"

namespace wriggle {

/// Whether a parameter is made of real numbers.
bool is_real(const Parameters::Member& member);

/// A numeric parameter of a scene that has been read: what genes, events and sliders work on.
struct Binding {
  std::string path;
  Parameters::Member member;
  Quantity quantity;
  std::string_view help;
  Plugin* owner = nullptr;  ///< Null for the scene's own keys.

  [[nodiscard]] bool whole() const { return std::holds_alternative<int*>(member); }
  [[nodiscard]] bool scalar() const { return whole() || std::holds_alternative<double*>(member); }

  /// The range for `auto` genes and sliders, which may be unbounded.
  [[nodiscard]] Range usual() const {
    return quantity.usual.bounded() ? quantity.usual : quantity.limits;
  }

  /// All its numbers, row after row.
  [[nodiscard]] std::vector<double> get() const;

  /// Takes as many numbers as `get` gives.
  void set(std::span<const double> numbers) const;

  /// The lengths of its rows; empty unless it has rows.
  [[nodiscard]] std::vector<std::size_t> row_lengths() const;
};

}  // namespace wriggle
