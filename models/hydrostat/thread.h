// A hydrostat, as one thread of the GPU has it.
#pragma once

#include "physics/soft/one_lane.h"

// The kernel needs that first.
#include "models/hydrostat/frame-inl.h"
#include "models/hydrostat/image.h"
#include "physics/gpu/play.h"

namespace wriggle::hydrostat {

template <int dimensions>
struct ThreadTissue : ThreadRows<dimensions> {
  using Base = ThreadRows<dimensions>;
  using typename Base::Bead, typename Base::Touch;

  static constexpr Lattice lattice{dimensions};

  /// As a vector, in memory that is large enough.
  struct Touches {
    Touch* first;
    Touch* last = first;

    void clear() { last = first; }
    Touch& emplace_back() { return *last++ = {}; }
    [[nodiscard]] bool empty() const { return last == first; }
    [[nodiscard]] Touch* begin() const { return first; }
    [[nodiscard]] Touch* end() const { return last; }
  };

  ThreadTissue(std::byte* bytes, const BlockImage& image, std::size_t lane, std::byte* workspace)
      : Base{image.layout},
        stance(image.bodies[lane].stance),
        suckers(image.bodies[lane].suckers),
        frames_apart(image.frames_apart ? &image.bodies[lane].frames : nullptr),
        numbers(reinterpret_cast<float*>(bytes + image.rows_at()) + lane),
        obstacles(reinterpret_cast<const Primitive*>(bytes + sizeof image), image.obstacles),
        baths(reinterpret_cast<const Bath*>(bytes + image.baths_at()), image.baths),
        chain(reinterpret_cast<Bead*>(workspace)),
        touches{reinterpret_cast<Touch*>(chain + image.beads())} {}

  [[nodiscard]] float* row(int index) const { return numbers + index * this->pitch; }
  static bool mounted_on(const Primitive& obstacle) { return obstacle.mount; }

  // For `gpu::play`.
  [[nodiscard]] float sense(int gauge) const {
    return static_cast<float>(read_gauge(*this, stance, gauge, 0));
  }
  void actuate(int place, float value) const { numbers[place] = value; }
  static void push(int /*link*/, float /*x*/, float /*y*/, float /*z*/) {}
  void advance(int steps) {
    for (int i = 0; i < steps * this->frames * this->sub_steps; ++i)
      one_lane::Frame<ThreadTissue, dimensions>::sub_step(*this, i % this->sub_steps);
  }
  [[nodiscard]] bool diverged() const { return has_diverged(*this, stance, 0); }

  const Stance& stance;
  std::array<float, 1> suckers;
  const typename Base::Frames* frames_apart;
  float* numbers;
  std::span<const Primitive> obstacles;
  std::span<const Bath> baths;
  Bead* chain;
  Touches touches;
  bool gripping = true;
};

inline void run_thread(const gpu::ImageLaunch& launch, std::size_t thread) {
  if (!gpu::plays(launch, thread)) return;
  std::byte* const bytes = launch.images + thread / lane_count * launch.image_bytes;
  std::byte* const workspace = launch.workspaces + thread * launch.workspace_bytes;
  const auto& image = *reinterpret_cast<const BlockImage*>(bytes);
  if (image.dimensions == 2) {
    gpu::play(launch, thread, ThreadTissue<2>(bytes, image, thread % lane_count, workspace));
  } else {
    gpu::play(launch, thread, ThreadTissue<3>(bytes, image, thread % lane_count, workspace));
  }
}

}  // namespace wriggle::hydrostat
