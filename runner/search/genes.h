#pragma once

#include <span>
#include <string>
#include <vector>

#include "runner/scene/scene.h"

namespace wriggle {

/// The numbers that `evolve.genes` names, as one vector.
class Genes {
 public:
  /// `scene` must have been read with bindings and built, so that its lists have their lengths.
  /// Throws `Error`.
  explicit Genes(const Scene& scene);

  [[nodiscard]] const std::vector<Range>& bounds() const { return bounds_; }
  [[nodiscard]] const std::vector<double>& start() const { return start_; }

  /// Whether a gene's path begins so.
  [[nodiscard]] bool reach(const std::string& prefix) const;

  /// Lets a genome go on, past its genes and what it carries already, with a list for `path`.
  void carry(const std::string& path, std::size_t count);

  /// `PATH: value` for each setting that a genome decides.
  [[nodiscard]] Value settings(std::span<const double> genome) const;
  /// The scene with those settings: from its start, or by an event at `evolve.from`.
  [[nodiscard]] Value applied(const Value& document, std::span<const double> genome) const;

  /// The same for genomes whose whole-number genes are the same.
  [[nodiscard]] std::uint64_t kinship(std::span<const double> genome) const;

 private:
  struct Gene {
    std::vector<std::string> paths{};
    Place place{};
    std::size_t first = 0;
    std::size_t count = 0;
    bool scalar = false;
    bool whole = false;
    std::vector<std::size_t> rows{};

    [[nodiscard]] Value value(std::span<const double> genome) const;
  };

  void add(const Scene& scene, const Value::Entry& entry);

  double from_;
  std::vector<Gene> genes_;
  std::vector<Range> bounds_;
  std::vector<double> start_;
};

}  // namespace wriggle
