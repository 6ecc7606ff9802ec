#pragma once

#include <array>
#include <optional>

#include "models/snake/course.h"

namespace wriggle {

/// The channels of a planar snake in lanes, whatever equations move it.
class LaneChannels : public ModelLanes {
 public:
  Lanes* channel(std::string_view name) final;
  [[nodiscard]] bool diverged(std::size_t lane) const final;

 protected:
  /// The centre of mass, from where it started, and the sum of the links' directions.
  struct Motion {
    const Lanes &x, &y, &vx, &vy, &ahead_x, &ahead_y;
  };
  struct Joint {
    Lanes *angle, *rate, *load, *target;
  };

  LaneChannels(std::span<const PlanarSettings* const> settings, const Block& block);

  [[nodiscard]] virtual Motion motion() const = 0;
  virtual Lanes* work() = 0;
  virtual std::optional<Joint> joint(std::size_t index) = 0;

  /// Brings the channels that have been asked for up to date.
  void derive();

  [[nodiscard]] bool on_course() const { return courses_[0].size() > 0; }

  Lanes start_x{}, start_y{}, ahead_x{}, ahead_y{};  ///< Where it starts, and which way.

 private:
  struct Derived {
    std::string_view name;
    bool wanted = false;
    Lanes values{};
  };

  Lanes z_{};
  std::array<Derived, 9> derived_{{{"x"},
                                   {"y"},
                                   {"distance"},
                                   {"advance"},
                                   {"speed"},
                                   {"bearing"},
                                   {"separation"},
                                   {"reached"},
                                   {"remaining"}}};
  std::array<Course, lane_count> courses_;
};

}  // namespace wriggle
