#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/output/trace.h"

namespace wriggle {

/// Samples a run as the scene's `reference` asks, to compare it with the stored one or to store it.
class ReferenceWatch {
 public:
  explicit ReferenceWatch(const Simulation& simulation);

  void sample();
  [[nodiscard]] std::vector<std::string> failures() const;

  /// Replaces only a file that is a reference already.
  void store() const;

 private:
  const Simulation& simulation_;
  Trace trace_;
  long stride_;
  std::string text_;
};

}  // namespace wriggle
