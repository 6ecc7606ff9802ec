#include "models/snake/lane_channels.h"

#include <charconv>

namespace wriggle {

LaneChannels::LaneChannels(std::span<const PlanarSettings* const> settings, const Block& block) {
  for (std::size_t k = 0; k < lane_count; ++k) {
    const auto set = [k](Lanes& lanes, double value) { lanes[k] = static_cast<float>(value); };
    const Pose& pose = block.placements[k].world_from_model;
    const Vec3 ahead = pose.orientation * Vec3{1, 0, 0};
    set(ahead_x, ahead.x);
    set(ahead_y, ahead.y);
    set(start_x, pose.position.x);
    set(start_y, pose.position.y);
    set(z_, pose.position.z);
    courses_[k].settings = settings[k];
  }
}

Lanes* LaneChannels::channel(std::string_view name) {
  if (name == "work") return work();
  if (name == "z") return &z_;
  for (Derived& derived : derived_) {
    if (name != derived.name) continue;
    derived.wanted = true;
    derive();
    return &derived.values;
  }
  const std::string_view quantity = name.substr(0, name.find('.'));
  std::size_t index = 0;
  const char* end = name.data() + name.size();
  if (quantity == name || std::from_chars(&name[quantity.size()] + 1, end, index).ptr != end)
    return nullptr;
  const std::optional<Joint> found = joint(index);
  if (!found) return nullptr;
  if (quantity == "angle") return found->angle;
  if (quantity == "rate") return found->rate;
  if (quantity == "load") return found->load;
  return quantity == "target" ? found->target : nullptr;
}

bool LaneChannels::diverged(std::size_t lane) const {
  const Motion m = motion();
  return !(std::abs(m.x[lane]) + std::abs(m.y[lane]) < 1e9F);
}

void LaneChannels::derive() {
  const auto update = [](Derived& derived, const auto& formula) {
    if (!derived.wanted) return;
    Lanes values;
    for (std::size_t k = 0; k < lane_count; ++k) values[k] = static_cast<float>(formula(k));
    derived.values = values;
  };
  const Motion m = motion();
  auto& [x, y, distance, onward, speed, bearing, separation, reached, remaining] = derived_;
  update(x, [&](std::size_t k) { return start_x[k] + m.x[k]; });
  update(y, [&](std::size_t k) { return start_y[k] + m.y[k]; });
  update(distance, [&](std::size_t k) { return std::sqrt(m.x[k] * m.x[k] + m.y[k] * m.y[k]); });
  update(onward, [&](std::size_t k) { return m.x[k] * ahead_x[k] + m.y[k] * ahead_y[k]; });
  update(speed, [&](std::size_t k) { return std::sqrt(m.vx[k] * m.vx[k] + m.vy[k] * m.vy[k]); });
  if (!on_course()) return;

  const auto centre = [&](std::size_t k) {
    return Vec3{start_x[k] + m.x[k], start_y[k] + m.y[k], 0};
  };
  for (std::size_t k = 0; k < lane_count; ++k) courses_[k].update(centre(k));
  update(bearing, [&](std::size_t k) {
    return courses_[k].bearing(centre(k), {m.ahead_x[k], m.ahead_y[k], 0});
  });
  update(separation, [&](std::size_t k) { return norm(courses_[k].way_from(centre(k))); });
  update(reached, [&](std::size_t k) { return courses_[k].reached; });
  update(remaining, [&](std::size_t k) { return courses_[k].remaining(centre(k)); });
}

}  // namespace wriggle
