// The checker's inner loops, and the flat tables that they run over.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kinematics/collision/solid.h"
#include "kinematics/joint_tree.h"

namespace wriggle::collision {

/// The number of states in a block, on every CPU.
inline constexpr std::size_t block_size = 16;

/// One number for each state of a block.
struct alignas(64) Lanes : std::array<float, block_size> {};

/// A rigid transform: the images of x, y and z, then the origin.
using Matrix = std::array<float, 12>;

/// A joint that moves, in a frame whose z is the joint's axis. Fixed joints are folded away.
struct Stage {
  int parent = -1;  ///< An earlier stage, or -1 for the world.
  kinematics::Frame::Joint joint{};
  int variable = 0;
  float gain = 1;
  float offset = 0;
  Matrix parent_from_joint{};
};

struct Piece {
  const Solid* solid = nullptr;
  int stage = -1;  ///< -1 for a piece that stands still.
  Matrix stage_from_solid{};
};

/// Two pieces that may not touch. The first one moves.
struct Pair {
  int a = 0;
  int b = 0;
  float margin = 0;  ///< m; they count as touching when no farther apart than this.
  float rate = 0;    ///< m; the most that their distance changes for each unit of `reach`.
  std::array<float, 3> axis{0, 0, 1};  ///< What last separated them, in the frame of `b`.
  /// Whether the triangles of `a`, and of `b`, decide where the hulls are near.
  std::array<bool, 2> by_triangles{};

  [[nodiscard]] bool exact() const { return by_triangles[0] || by_triangles[1]; }
};

struct Tables {
  std::vector<Stage> stages;
  std::vector<Piece> pieces;  ///< Those that move come first.
  std::size_t moving_pieces = 0;
  std::vector<Pair> pairs;

  std::vector<Lanes> values;  ///< The block to be tested: one for each variable.
  /// Holds how far along an edge each state should be proven free, and receives how far it is.
  Lanes reach{};

  std::vector<std::array<Lanes, 12>> world_from_stage;
  std::vector<std::array<Lanes, 12>> world_from_piece;
};

/// Tests the first `count` states of the block and returns a bit for each that touches. With
/// `stop_at_first` it may leave out all but one of those bits.
std::uint32_t test_block(Tables& tables, std::size_t count, bool stop_at_first);

struct Gap {
  std::size_t pair = 0;
  double distance = 0;    ///< m; 0 where they overlap
  Vec3 point{};           ///< On `a`.
  Vec3 away{};            ///< From `b` toward `a`.
  bool encloses = false;  ///< Whether a point of one lies within the other's mesh.
};

/// The pairs that are at most `range` apart in the block's first state.
std::vector<Gap> measure_gaps(Tables& tables, double range);

/// Sets each pair's `rate` to a bound on how fast its distance changes while the state goes
/// straight from `from` to `to` in one unit of time, and returns the highest.
float bound_rates(Tables& tables, std::span<const double> from, std::span<const double> to);

}  // namespace wriggle::collision
