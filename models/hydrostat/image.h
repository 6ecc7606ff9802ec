// A block of hydrostats as it lies in a GPU's memory.
#pragma once

#include "models/hydrostat/gauges.h"
#include "models/hydrostat/rows.h"
#include "physics/soft/surroundings.h"

namespace wriggle::hydrostat {

template <int dimensions>
struct ThreadTissue;

/// A thread has one lane of the block's rows, so that neighbours read together, and contacts of its
/// own.
template <int dimensions>
using ThreadRows = Rows<ThreadTissue<dimensions>, float, lane_count, 1>;

/// After it come its obstacles, its baths, and the rows of a `Tissue<float>`.
struct BlockImage {
  struct Body {
    Stance stance;
    ThreadRows<2>::Packs<1> suckers;
    ThreadRows<2>::Frames frames;
  };

  Layout layout;
  int dimensions;
  int obstacles;
  int baths;
  bool frames_apart;
  std::array<Body, lane_count> bodies;

  [[nodiscard]] constexpr std::size_t baths_at() const {
    return sizeof(BlockImage) + obstacles * sizeof(Primitive);
  }
  /// A row begins a cache line.
  [[nodiscard]] constexpr std::size_t rows_at() const {
    return (baths_at() + baths * sizeof(Bath) + 63) / 64 * 64;
  }

  // A thread's workspace has its beads, and then room for all that they could touch.
  [[nodiscard]] constexpr std::size_t beads() const { return layout.cells * layout.beads; }
  [[nodiscard]] constexpr std::size_t workspace_bytes() const {
    const std::size_t touches = beads() * (obstacles + (layout.self_contact ? beads() / 2 : 0));
    return beads() * sizeof(ThreadRows<2>::Bead) + touches * sizeof(ThreadRows<2>::Touch);
  }
};

}  // namespace wriggle::hydrostat
