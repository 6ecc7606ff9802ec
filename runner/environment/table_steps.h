// Simulations whose worlds are stepped in lanes, on the CPU or on a GPU, with no model called. Only
// commands go to the lanes, and only the channels in use come back. Controllers, noise, events and
// measures run in each simulation, so each keeps its own time.
#pragma once

#include "runner/error.h"
#include "runner/search/lane_body.h"

namespace wriggle {

namespace gpu {
class Fleet;
}

/// As `Lockstep`: for one block, or on a GPU for any number. Copies of different blocks may join
/// and leave at the same time.
class TableSteps {
 public:
  /// The pattern takes the route of tables, and must outlive it. `driven` are the actuators that an
  /// agent writes. With `drawn`, a simulation that leaves is left as it ended.
  TableSteps(LanePattern& pattern, std::span<const std::size_t> driven, std::size_t count,
             bool on_gpu, bool drawn);
  ~TableSteps();

  /// One that does not fit the pattern is stepped alone.
  void join(std::size_t copy, Simulation& simulation);
  void leave(std::size_t copy);
  void step();
  [[nodiscard]] const std::optional<Error>& failure(std::size_t copy) const {
    return members_[copy].failure;
  }

  /// Brings its world up to its lane, to be saved or drawn.
  void show(std::size_t copy) const;

 private:
  struct Member {
    Simulation* simulation = nullptr;
    bool alone = false;
    bool stepped = false;  ///< Since it joined.
    std::optional<Error> failure{};
    std::vector<double> readings{};
  };
  struct Block;

  template <class Act>
  void each_member(std::size_t block, const Act& act);
  void begin_step(std::size_t block);
  void advance_on_cpu();
  void advance_on_gpu();
  void end_step(std::size_t block);

  std::vector<std::size_t> sensors_, actuators_;  ///< Channels.
  std::vector<Block> blocks_;
  std::vector<Member> members_;
  std::unique_ptr<gpu::Fleet> fleet_;
  int refine_;
  bool drawn_;
};

}  // namespace wriggle
