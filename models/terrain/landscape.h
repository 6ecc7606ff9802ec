// The keys that give ground its shape, for firm and for soft terrain.
#pragma once

#include <wriggle/model.h>

#include <span>
#include <vector>

#include "formats/elevation.h"
#include "models/terrain/generator.h"

namespace wriggle::terrain {

/// How an elevation file is read.
struct Survey {
  std::vector<double> crop{};
  double planet_radius = 0;
  double height_unit = 0;

  bool operator==(const Survey&) const = default;

  void declare_reading(Parameters& parameters);
  [[nodiscard]] Elevation read(const std::string& file, std::vector<std::string>& warnings) const;
};

struct Census {
  Range span;
  std::size_t missing;
};
Census census_of(std::span<const float> heights);

class Landscape {
 public:
  void declare(Parameters& parameters);

  /// A height field. A search builds the same one for each rollout, so the last few are kept.
  [[nodiscard]] Part build(Site& site) const;

  bool operator==(const Landscape&) const = default;

 private:
  struct Made;

  [[nodiscard]] Made make(Random random) const;
  void load(HeightField& field, Made& made) const;

  std::string file_;
  Survey survey_;
  std::vector<double> cell_;
  std::vector<double> heights_;
  double scale_ = 1;
  Recipe recipe_;
  bool generated_ = false;
  int seed_ = 0;
};

/// Replaces each NaN in a grid by a smooth guess from the heights round it. One must be known.
void fill_gaps(std::vector<float>& heights, int columns, int rows);

}  // namespace wriggle::terrain
