// The law by which masses are joined, after Jimenez, Luciani and Laugier (1991).
#pragma once

#include <wriggle/parameters.h>

#include <algorithm>

namespace wriggle::terrain {

/// A spring and a damper side by side. Beyond its strength the spring gives way for good.
struct Connector {
  double stiffness = 0;         ///< N/m
  double damping = 0;           ///< N·s/m
  double strength = unlimited;  ///< N

  /// Lets the rest length follow `length` as far as it must, and returns the spring's tension.
  double strain(double& rest, double length) const {
    if (stiffness == 0) return 0;
    rest = std::clamp(rest, length - strength / stiffness, length + strength / stiffness);
    return stiffness * (length - rest);
  }

  /// N·s/m; how the tension after an implicit step grows with the rate of stretching.
  [[nodiscard]] double impedance(double dt) const { return damping + dt * stiffness; }
};

}  // namespace wriggle::terrain
