// Postures that a body has reached, and which of them are likely to follow from one another
// (Cantino, Turk and Isbell, 2008, section 4).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "planners/forward/search.h"
#include "planners/graph.h"

namespace wriggle::forward {

struct Roadmap : Graph {
  /// Only their commands, tips and outlines are kept.
  std::vector<Moment> nodes;
  std::uint64_t scene = 0;  ///< The `fingerprint` of the scene that the edges were made for.

  /// Of the scenery, gravity and the body's reach.
  static std::uint64_t fingerprint(const Search& search);

  /// The `count` nodes whose tips are nearest to the moment's, of those to which the way looks
  /// clear.
  [[nodiscard]] std::vector<int> neighbours_of(const Search& search, const Moment& moment,
                                               int count) const;

  /// Does nothing to nodes that are joined already.
  void join(int a, int b);

  /// Joins each node to its neighbours, in place of the edges that there were.
  void connect(const Search& search, int count);

  [[nodiscard]] std::string save() const;

  /// Throws FormatError, at `file`, for text that is no roadmap or that is one of another body.
  void load(std::string_view bytes, const std::string& file, const Moment& like);
};

}  // namespace wriggle::forward
